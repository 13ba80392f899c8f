import { writeFileSync } from "node:fs";
import { type ConversionConfig, toJsonSchema, toJsonSchemaDefs } from "@valibot/to-json-schema";
import type * as v from "valibot";
import { OPERATIONS, type Operation } from "../functions/operations.ts";
import { PredictRequestSchema } from "../functions/predict.ts";
import { ReportSchema } from "../functions/report-schema.ts";
import * as schemas from "../functions/schemas.ts";
import { MODEL_NAME } from "../lib/service/keys.ts";
import { SettingsSchema } from "../lib/settings.ts";

const { RowSchema, ...exported } = schemas;
const COMPONENTS: Record<string, v.GenericSchema> = Object.fromEntries(
  Object.entries({ ...exported, PredictRequestSchema, ReportSchema, SettingsSchema }).map(
    ([name, schema]) => [name.replace(/Schema$/, ""), schema],
  ),
);

const pointerTo = (name: string | undefined) => `#/components/schemas/${name}`;

function content(schema: v.GenericSchema) {
  const name = Object.keys(COMPONENTS).find((key) => COMPONENTS[key] === schema);
  return { "application/json": { schema: { $ref: pointerTo(name) } } };
}

function describe(path: string, { id, summary, status, query = {}, request, reply }: Operation) {
  const inPath = Array.from(path.matchAll(/\{(\w+)\}/g), ([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string", pattern: name === "model" ? MODEL_NAME.source : undefined },
  }));
  const inQuery = Object.entries(query).map(([name, about]) => ({
    name,
    in: "query",
    ...about,
    schema: { type: "string" },
  }));
  return {
    operationId: id,
    summary,
    parameters: [...inPath, ...inQuery],
    requestBody: request && { required: true, content: content(request) },
    responses: {
      [status]: { description: status === 202 ? "Stored; a run is queued" : "Done", content: content(reply) },
      default: { description: "An error with a stable code", content: content(schemas.ErrorSchema) },
    },
  };
}

function openApi() {
  const paths: Record<string, Record<string, object>> = {};
  for (const [routeKey, operation] of Object.entries(OPERATIONS)) {
    const [method, path] = routeKey.split(" ");
    paths[path] = { ...paths[path], [method.toLowerCase()]: describe(path, operation) };
  }
  const config: ConversionConfig = {
    target: "draft-2020-12",
    overrideRef: ({ referenceId }) => pointerTo(referenceId),
    overrideSchema: ({ valibotSchema }) => (valibotSchema === RowSchema ? { type: "object" } : undefined),
  };
  return {
    openapi: "3.1.0",
    info: { title: "serverless-bayes", version: "1", license: { name: "MIT", identifier: "MIT" } },
    security: [{ iam: [] }, { jwt: [] }],
    paths,
    components: {
      securitySchemes: {
        iam: { type: "apiKey", in: "header", name: "Authorization", description: "AWS Signature Version 4." },
        jwt: {
          type: "http",
          scheme: "bearer",
          description: "In place of IAM, when deployed with a JWT issuer.",
        },
      },
      schemas: toJsonSchemaDefs(COMPONENTS, config),
    },
  };
}

/** The generated files, by their paths in the repository. */
export function generateSchemas(): Record<string, object> {
  return {
    "docs/openapi.json": openApi(),
    "docs/settings.schema.json": { title: "serverless-bayes settings", ...toJsonSchema(SettingsSchema) },
  };
}

if (import.meta.main) {
  for (const [path, document] of Object.entries(generateSchemas())) {
    writeFileSync(new URL(`../${path}`, import.meta.url), `${JSON.stringify(document, null, 2)}\n`);
  }
}
