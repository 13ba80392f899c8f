import { S3Store } from "../../lib/store/s3-store.ts";
import { s3UploadSigner } from "../../lib/store/s3-uploads.ts";
import { SqsQueue } from "../../lib/store/sqs-queue.ts";
import { createApiHandler } from "../api.ts";
import { createTelemetry } from "../telemetry.ts";
import { requireVariable } from "./environment.ts";

const bucket = requireVariable("BUCKET");

export const handler = createApiHandler({
  store: new S3Store(bucket),
  queue: new SqsQueue(requireVariable("QUEUE_URL")),
  signUpload: s3UploadSigner(bucket),
  telemetry: createTelemetry(),
});
