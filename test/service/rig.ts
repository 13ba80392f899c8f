import * as v from "valibot";
import { createApiHandler } from "../../functions/api.ts";
import { OPERATIONS } from "../../functions/operations.ts";
import { createPredictHandler } from "../../functions/predict.ts";
import { ROUTES } from "../../functions/routes.ts";
import { ErrorSchema } from "../../functions/schemas.ts";
import { createTrainHandler } from "../../functions/train.ts";
import { MemoryStore } from "./memory-store.ts";

export function sqsEvent(bodies: string[], receives = 1) {
  const attributes = { ApproximateReceiveCount: String(receives) };
  return { Records: bodies.map((body, index) => ({ messageId: `message-${index}`, body, attributes })) };
}

export function notification(key: string) {
  const encoded = key.split("/").map(encodeURIComponent).join("/").replaceAll("%20", "+");
  return JSON.stringify({ Records: [{ eventSource: "aws:s3", s3: { object: { key: encoded } } }] });
}

/** The real handlers over one store, for the model "fruit". Every reply is checked against its route's schema. */
export function createRig({
  store = new MemoryStore(),
  telemetry = undefined,
  warm = { recheckMs: 0 },
  ...fanOut
} = {}) {
  const messages: string[] = [];
  const queue = { send: async (body: string) => void messages.push(body) };
  const signUpload = async (key: string) => ({ url: "http://127.0.0.1/upload", fields: { key } });
  const train = createTrainHandler({ store, queue, telemetry, ...fanOut });
  const handlers = {
    api: createApiHandler({ store, queue, signUpload, telemetry }),
    predict: createPredictHandler({ store, telemetry, ...warm }),
  };

  async function call(routeKey: string, { body, query, ...path } = {}) {
    const reply = await handlers[ROUTES[routeKey]]({
      routeKey,
      pathParameters: { model: "fruit", ...path },
      queryStringParameters: query,
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const parsed = JSON.parse(reply.body);
    const { status, reply: schema } = OPERATIONS[routeKey];
    v.parse(reply.statusCode === status ? schema : ErrorSchema, parsed);
    return { status: reply.statusCode, ...parsed };
  }

  /** Delivers messages until none is left. */
  async function drain() {
    for (let round = 0; messages.length > 0; round++) {
      if (round === 20) throw new Error("The queue never empties.");
      await train(sqsEvent(messages.splice(0)));
    }
  }

  /** Changes files, where null deletes one, without delivering the events. */
  async function change(files, model = "fruit") {
    for (const [name, content] of Object.entries(files)) {
      const key = `datasets/${model}/${name}`;
      await (content === null ? store.delete([key]) : store.put(key, content));
      messages.push(notification(key));
    }
  }

  const status = (model = "fruit") => call("GET /models/{model}", { model });

  return {
    ...{ store, queue, messages, train, handlers, call, drain, change, status },
    /** Changes files, trains, and returns the status. */
    async upload(files, model = "fruit") {
      await change(files, model);
      await drain();
      return status(model);
    },
    predict: (more = {}, model = "fruit") =>
      call("POST /models/{model}/predict", {
        model,
        body: { instances: [{ width: 10, height: 10 }], ...more },
      }),
    setLive: (version: string) => call("PUT /models/{model}/live", { body: { version } }),
    addExamples: (...examples) => call("POST /models/{model}/examples", { body: { examples } }),
  };
}

/** The status of a model trained in an empty bucket on the files that `store` now has. */
export async function trainAfresh(store, model = "fruit") {
  const prefix = `datasets/${model}/`;
  const files = {};
  for (const { key } of await store.list(prefix))
    files[key.slice(prefix.length)] = (await store.get(key)).bytes;
  return createRig().upload(files, model);
}

/** Lets `hook` run, wait or throw before each call of a method of the store. Returns what undoes that. */
export function intercept(store, method: string, hook) {
  const original = store[method].bind(store);
  store[method] =
    method === "stream"
      ? async function* (...args) {
          await hook(...args);
          yield* original(...args);
        }
      : async (...args) => {
          await hook(...args);
          return original(...args);
        };
  return () => {
    store[method] = original;
  };
}
