import { BayesError } from "../lib/errors.ts";
import { addExamples, deleteExample } from "../lib/service/examples.ts";
import {
  currentSettings,
  deleteFile,
  listFiles,
  saveSettings,
  signFileUpload,
} from "../lib/service/files.ts";
import { checkModelName } from "../lib/service/keys.ts";
import { requestRun } from "../lib/service/messages.ts";
import { listModels, readStatus, requireModel } from "../lib/service/status.ts";
import type { Telemetry } from "../lib/service/telemetry.ts";
import { deleteVersion, describeVersion, readVersion, setLive } from "../lib/service/versions.ts";
import { parseSettings } from "../lib/settings.ts";
import type { Queue, Store, UploadSigner } from "../lib/store/store.ts";
import { errorReply, type HttpReply, type HttpRequest, parseBody, parseJson, reply } from "./http.ts";
import { OPERATIONS, type ReplyOf } from "./operations.ts";
import type { ApiRouteKey } from "./routes.ts";
import { ExamplesRequestSchema, LiveRequestSchema, UploadRequestSchema } from "./schemas.ts";

export interface ApiOptions {
  store: Store;
  queue: Queue;
  signUpload?: UploadSigner;
  telemetry?: Telemetry;
}

type Routes = { [Key in ApiRouteKey]: (model: string, request: HttpRequest) => Promise<ReplyOf<Key>> };

function createRoutes({ store, queue, signUpload }: ApiOptions): Routes {
  return {
    "GET /models": async () => ({ models: await listModels(store) }),
    "GET /models/{model}": (model) => readStatus(store, model),
    "POST /models/{model}/train": async (model) => {
      await requireModel(store, model);
      await requestRun(queue, model);
      return { model };
    },

    "GET /models/{model}/versions": async (model) => {
      const state = await requireModel(store, model);
      return { versions: state.versions.map((stored) => describeVersion(state, stored)) };
    },
    "GET /models/{model}/versions/{version}": (model, { pathParameters }) =>
      readVersion(store, model, pathParameters?.version ?? ""),
    "DELETE /models/{model}/versions/{version}": async (model, { pathParameters }) => {
      await deleteVersion(store, model, pathParameters?.version ?? "");
      return { model };
    },
    "PUT /models/{model}/live": async (model, request) => {
      const { version } = parseBody(request, LiveRequestSchema, '{"version": "latest"}');
      await requireModel(store, model);
      const { live, pinned } = await setLive(store, model, version);
      return { model, version: live ?? null, pinned: pinned !== undefined };
    },

    "POST /models/{model}/examples": async (model, request) => {
      const example = '{"examples": [{"id": "1", "row": {"text": "Hello", "label": "greeting"}}]}';
      const { examples } = parseBody(request, ExamplesRequestSchema, example);
      return { model, accepted: await addExamples(store, queue, model, examples) };
    },
    "DELETE /models/{model}/examples/{id}": async (model, { pathParameters }) => {
      await deleteExample(store, queue, model, pathParameters?.id ?? "");
      return { model };
    },

    "GET /models/{model}/files": (model, request) =>
      listFiles(store, model, request.queryStringParameters?.after),
    "DELETE /models/{model}/files": async (model, request) => {
      const name = request.queryStringParameters?.name;
      if (name === undefined)
        throw new BayesError("invalid_request", "Name the file to delete: ?name=rows.csv");
      await deleteFile(store, queue, model, name);
      return { model };
    },
    "POST /models/{model}/uploads": (model, request) => {
      if (!signUpload)
        throw new BayesError("not_found", `Uploads are off here. Put the file in datasets/${model}/.`);
      const { name, size } = parseBody(request, UploadRequestSchema, '{"name": "rows.csv"}');
      return signFileUpload(signUpload, model, name, size);
    },

    "GET /models/{model}/settings": (model) => currentSettings(store, model),
    "PUT /models/{model}/settings": async (model, request) => {
      const settings = parseSettings(parseJson(request));
      await saveSettings(store, queue, model, settings);
      return settings;
    },
  };
}

export function createApiHandler(options: ApiOptions) {
  const routes = createRoutes(options);

  return async (request: HttpRequest): Promise<HttpReply> => {
    const key = request.routeKey as ApiRouteKey;
    try {
      if (!Object.hasOwn(routes, key)) throw new BayesError("not_found", "There is no such route.");
      const model = key.includes("{model}") ? checkModelName(request.pathParameters?.model) : "";
      return reply(OPERATIONS[key].status, await routes[key](model, request));
    } catch (error) {
      return errorReply(error, key, options.telemetry);
    }
  };
}
