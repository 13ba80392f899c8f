import { randomUUID } from "node:crypto";
import { CreateBucketCommand } from "@aws-sdk/client-s3";
import { createS3Client } from "../../lib/store/s3-client.ts";
import { S3Store } from "../../lib/store/s3-store.ts";

/** What a test needs of an S3 server on this machine. */
export function connectS3(endpoint: string) {
  const s3 = createS3Client({ endpoint });
  return {
    endpoint,
    s3,
    /** Points a child process's AWS clients at this server. */
    env: { ...process.env, AWS_ENDPOINT_URL: endpoint },
    async createStore() {
      const bucket = `test-${randomUUID()}`;
      await s3.send(new CreateBucketCommand({ Bucket: bucket }));
      return { bucket, store: new S3Store(bucket, s3) };
    },
  };
}
