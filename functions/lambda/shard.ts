import { S3Store } from "../../lib/store/s3-store.ts";
import { SqsQueue } from "../../lib/store/sqs-queue.ts";
import { createShardHandler } from "../shard.ts";
import { createTelemetry } from "../telemetry.ts";
import { requireVariable } from "./environment.ts";

export const handler = createShardHandler({
  store: new S3Store(requireVariable("BUCKET")),
  queue: new SqsQueue(requireVariable("QUEUE_URL")),
  telemetry: createTelemetry(),
});
