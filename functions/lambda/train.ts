import { S3Store } from "../../lib/store/s3-store.ts";
import { SqsQueue } from "../../lib/store/sqs-queue.ts";
import { StepFunctionsWorkflow } from "../../lib/store/step-functions.ts";
import { createTelemetry } from "../telemetry.ts";
import { createTrainHandler } from "../train.ts";
import { requireVariable } from "./environment.ts";

const { STATE_MACHINE_ARN } = process.env;

export const handler = createTrainHandler({
  store: new S3Store(requireVariable("BUCKET")),
  queue: new SqsQueue(requireVariable("QUEUE_URL")),
  workflow: STATE_MACHINE_ARN ? new StepFunctionsWorkflow(STATE_MACHINE_ARN) : undefined,
  telemetry: createTelemetry(),
});
