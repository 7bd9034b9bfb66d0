/** Object storage on S3, through the AWS SDK. Start reading at {@link S3Store}. */
@NullMarked
package io.topn.engine.s3;

import org.jspecify.annotations.NullMarked;
