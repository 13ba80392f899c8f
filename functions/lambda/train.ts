import { S3Store } from "../../lib/store/s3-store.ts";
import { SqsQueue } from "../../lib/store/sqs-queue.ts";
import { createTelemetry } from "../telemetry.ts";
import { createTrainHandler } from "../train.ts";
import { requireVariable } from "./environment.ts";

export const handler = createTrainHandler({
  store: new S3Store(requireVariable("BUCKET")),
  queue: new SqsQueue(requireVariable("QUEUE_URL")),
  telemetry: createTelemetry(),
});
