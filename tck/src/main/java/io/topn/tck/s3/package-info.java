/** A real S3 server on loopback, for the tests and the benchmark. */
@NullMarked
package io.topn.tck.s3;

import org.jspecify.annotations.NullMarked;
