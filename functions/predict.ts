import * as v from "valibot";
import type { Classifier } from "../lib/classify/classifier.ts";
import { LIMITS } from "../lib/limits.ts";
import { checkModelName } from "../lib/service/keys.ts";
import type { Telemetry } from "../lib/service/telemetry.ts";
import { WarmModels, type WarmOptions } from "../lib/service/warm-models.ts";
import type { StoreReader } from "../lib/store/store.ts";
import {
  errorReply,
  type HttpReply,
  type HttpRequest,
  parseBody,
  REPLY_BYTES,
  reply,
  replyTooLarge,
} from "./http.ts";

export const PredictRequestSchema = v.strictObject({
  instances: v.pipe(
    v.array(v.unknown()),
    v.maxLength(LIMITS.instancesPerRequest),
    v.description("Objects of cells, or bare strings when the model reads one text column."),
  ),
  explain: v.optional(v.boolean()),
  version: v.optional(v.pipe(v.string(), v.description("A retained version. Default: the live one."))),
});

const EXAMPLE = '{"instances": [{"column": "value"}]}';
const CURE = 'Send fewer instances or leave out "explain", or put a file in inbox/ for batch scoring.';

export interface PredictOptions extends Omit<WarmOptions, "onFault"> {
  store: StoreReader;
  telemetry?: Telemetry;
}

export function createPredictHandler({ store, telemetry, ...options }: PredictOptions) {
  const models = new WarmModels(store, {
    ...options,
    onFault: (error) => telemetry?.fault?.("recheck", error),
  });

  return async (request: HttpRequest): Promise<HttpReply> => {
    try {
      const model = checkModelName(request.pathParameters?.model);
      const { instances, explain, version: wanted } = parseBody(request, PredictRequestSchema, EXAMPLE);
      const { version, classifier } = await models.get(model, wanted);
      if (instances.length > 1 && instances.length * leastBytes(classifier) > REPLY_BYTES)
        throw replyTooLarge(CURE);
      return reply(200, { model, version, predictions: classifier.classify(instances, { explain }) }, CURE);
    } catch (error) {
      return errorReply(error, "predict", telemetry);
    }
  };
}

/** What one prediction's probabilities take at the least, so that a hopeless request is refused before the work. */
function leastBytes({ classes }: Classifier): number {
  return classes.reduce((bytes, label) => bytes + label.length + '\\"\\":0,'.length, 0);
}
