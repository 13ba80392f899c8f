import type { APIGatewayProxyEventV2 } from "aws-lambda";
import * as v from "valibot";
import { BayesError, type ErrorCode, quote } from "../lib/errors.ts";
import { LIMITS } from "../lib/limits.ts";
import type { Telemetry } from "../lib/service/telemetry.ts";

/** What the handlers read of API Gateway's event. */
export type HttpRequest = Pick<APIGatewayProxyEventV2, "routeKey"> &
  Partial<
    Pick<APIGatewayProxyEventV2, "pathParameters" | "queryStringParameters" | "body" | "isBase64Encoded">
  >;

export interface HttpReply {
  statusCode: number;
  headers: Record<string, string>;
  body: string;
}

export const STATUS: Record<ErrorCode, number> = {
  invalid_request: 400,
  invalid_settings: 400,
  invalid_file: 400,
  invalid_label: 400,
  no_data: 400,
  no_known_columns: 400,
  model_not_found: 404,
  version_not_found: 404,
  not_found: 404,
  conflict: 409,
  limit_exceeded: 413,
  invalid_artifact: 500,
  unavailable: 503,
};

const HEADERS = { "content-type": "application/json; charset=utf-8" };
/** Lambda's limit, less room for what surrounds the body. */
export const REPLY_BYTES = LIMITS.payloadBytes - 1024;
const utf8 = new TextDecoder("utf-8", { fatal: true });

export function replyTooLarge(cure: string): BayesError {
  return new BayesError(
    "limit_exceeded",
    `The reply would be over the 6 MiB that Lambda can return. ${cure}`,
  );
}

export function reply(
  statusCode: number,
  value: unknown,
  cureIfTooLarge = "Read it from the bucket.",
): HttpReply {
  const body = JSON.stringify(value);
  // Lambda measures the body as a string inside JSON, where a character takes three bytes at most.
  if (3 * body.length > REPLY_BYTES && Buffer.byteLength(JSON.stringify(body)) > REPLY_BYTES) {
    throw replyTooLarge(cureIfTooLarge);
  }
  return { statusCode, headers: HEADERS, body };
}

export async function errorReply(error: unknown, where: string, telemetry?: Telemetry): Promise<HttpReply> {
  const known =
    error instanceof BayesError
      ? error
      : new BayesError("unavailable", "The request could not be completed. It is safe to send it again.");
  const status = STATUS[known.code];
  if (status >= 500) await telemetry?.fault?.(where, error);
  return reply(status, { error: known });
}

export function parseJson({ body = "", isBase64Encoded }: HttpRequest): unknown {
  try {
    const text = isBase64Encoded ? utf8.decode(Buffer.from(body, "base64")) : body;
    return JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
  } catch (error) {
    throw new BayesError("invalid_request", `The body must be JSON in UTF-8 (${(error as Error).message}).`);
  }
}

/** `example` shows the caller a body that would do. */
export function parseBody<Schema extends v.GenericSchema>(
  request: HttpRequest,
  schema: Schema,
  example: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, parseJson(request), { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const code = issue.type === "max_length" ? "limit_exceeded" : "invalid_request";
  throw new BayesError(code, `${describeIssue(issue)}. Send a body like ${example}.`);
}

function describeIssue(issue: v.GenericIssue): string {
  const path = v.getDotPath(issue);
  if (path === null) return "The body must be a JSON object";
  const field = quote(path.replace(/\.(\d+)/g, "[$1]"));
  if (issue.expected === "never") return `${field} is not a field of this request`;
  if (issue.input === undefined) return `${field} is missing`;
  if (issue.type === "max_length") return `${field} may hold ${issue.requirement} items: split the request`;
  if (issue.type === "min_length") return `${field} is empty`;
  return `${field} is not valid${issue.kind === "schema" ? ` (expected ${issue.expected})` : ""}`;
}
