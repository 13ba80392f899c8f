import type { Telemetry } from "../../lib/service/telemetry.ts";
import { QuickS3Reader } from "../../lib/store/quick-s3-reader.ts";
import { createPredictHandler } from "../predict.ts";
import { requireVariable } from "./environment.ts";

/** The rest is for the runtime, for requests, and for a version that is being loaded. */
const MODELS_SHARE = 0.4;
const memoryBytes = Number(process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE ?? 1024) * 2 ** 20;

let loaded: Required<Telemetry> | undefined;

export const handler = createPredictHandler({
  store: new QuickS3Reader(requireVariable("BUCKET")),
  maxBytes: Math.floor(MODELS_SHARE * memoryBytes),
  telemetry: {
    // Only a fault is logged, so no cold start pays for the logger.
    async fault(where, error) {
      loaded ??= (await import("../telemetry.ts")).createTelemetry();
      loaded.fault(where, error);
    },
  },
});
