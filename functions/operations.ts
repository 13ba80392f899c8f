import type * as v from "valibot";
import { SettingsSchema } from "../lib/settings.ts";
import { PredictRequestSchema } from "./predict.ts";
import type { RouteKey } from "./routes.ts";
import * as schemas from "./schemas.ts";

export interface Operation {
  id: string;
  summary: string;
  status: number;
  query?: Record<string, { required: boolean; description: string }>;
  request?: v.GenericSchema;
  reply: v.GenericSchema;
}

const queued = { status: 202, reply: schemas.AcknowledgedSchema };

/** What each route takes and gives. The api handler is typed by it, and the OpenAPI file is made from it. */
export const OPERATIONS = {
  "POST /models/{model}/predict": {
    id: "predict",
    summary: "Classify rows",
    status: 200,
    request: PredictRequestSchema,
    reply: schemas.PredictionsSchema,
  },
  "GET /models": {
    id: "listModels",
    summary: "List the models",
    status: 200,
    reply: schemas.ModelListSchema,
  },
  "GET /models/{model}": {
    id: "getModel",
    summary: "Get a model's state and its live version's report",
    status: 200,
    reply: schemas.ModelStatusSchema,
  },
  "POST /models/{model}/train": { id: "train", summary: "Queue a run", ...queued },
  "GET /models/{model}/versions": {
    id: "listVersions",
    summary: "List the retained versions, newest first",
    status: 200,
    reply: schemas.VersionListSchema,
  },
  "GET /models/{model}/versions/{version}": {
    id: "getVersion",
    summary: "Get a version and its report",
    status: 200,
    reply: schemas.VersionDetailSchema,
  },
  "DELETE /models/{model}/versions/{version}": {
    id: "deleteVersion",
    summary: "Delete a version that is neither live nor the latest",
    status: 200,
    reply: schemas.AcknowledgedSchema,
  },
  "PUT /models/{model}/live": {
    id: "setLive",
    summary: "Pin a version, or follow the folder again",
    status: 200,
    request: schemas.LiveRequestSchema,
    reply: schemas.LiveSchema,
  },
  "POST /models/{model}/examples": {
    id: "addExamples",
    summary: "Add or correct examples",
    status: 202,
    request: schemas.ExamplesRequestSchema,
    reply: schemas.ExamplesAcceptedSchema,
  },
  "DELETE /models/{model}/examples/{id}": { id: "deleteExample", summary: "Forget an example", ...queued },
  "GET /models/{model}/files": {
    id: "listFiles",
    summary: "List the folder's files, by name",
    status: 200,
    query: { after: { required: false, description: "The `next` of the page before." } },
    reply: schemas.FileListSchema,
  },
  "DELETE /models/{model}/files": {
    id: "deleteFile",
    summary: "Delete a file and forget it",
    query: { name: { required: true, description: "The file's path inside the model's folder." } },
    ...queued,
  },
  "POST /models/{model}/uploads": {
    id: "createUpload",
    summary: "Get a signed form for uploading one file",
    status: 200,
    request: schemas.UploadRequestSchema,
    reply: schemas.UploadSchema,
  },
  "GET /models/{model}/settings": {
    id: "getSettings",
    summary: "Get the settings",
    status: 200,
    reply: SettingsSchema,
  },
  "PUT /models/{model}/settings": {
    id: "putSettings",
    summary: "Replace the settings",
    status: 200,
    request: SettingsSchema,
    reply: SettingsSchema,
  },
} satisfies Record<RouteKey, Operation>;

export type ReplyOf<Key extends RouteKey> = v.InferOutput<(typeof OPERATIONS)[Key]["reply"]>;
