/** A real S3 server on loopback, for the tests and the benchmark. Start at {@link LoopbackS3}. */
@NullMarked
package io.topn.tck.s3;

import org.jspecify.annotations.NullMarked;
