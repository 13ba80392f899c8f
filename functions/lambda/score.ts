import { S3Store } from "../../lib/store/s3-store.ts";
import { createScoreHandler } from "../score.ts";
import { createTelemetry } from "../telemetry.ts";
import { requireVariable } from "./environment.ts";

export const handler = createScoreHandler({
  store: new S3Store(requireVariable("BUCKET")),
  telemetry: createTelemetry(),
});
