import type { S3Client } from "@aws-sdk/client-s3";
import { createPresignedPost } from "@aws-sdk/s3-presigned-post";
import { BayesError } from "../errors.ts";
import { createS3Client } from "./s3-client.ts";
import type { UploadSigner } from "./store.ts";

const VALID_SECONDS = 900;
/** S3 replaces this in a form's key with whatever the uploader calls the file. */
const FILE_NAME_VARIABLE = /\$\{filename\}/;

/** A POST form, because a presigned PUT cannot limit the size of what is sent. */
export function s3UploadSigner(bucket: string, client: S3Client = createS3Client()): UploadSigner {
  return async (key, maxBytes) => {
    const variable = FILE_NAME_VARIABLE.exec(key)?.[0];
    if (variable)
      throw new BayesError("invalid_request", `A file name cannot hold ${variable}. Rename the file.`);
    return createPresignedPost(client, {
      Bucket: bucket,
      Key: key,
      Conditions: [["content-length-range", 0, maxBytes]],
      Expires: VALID_SECONDS,
    });
  };
}
