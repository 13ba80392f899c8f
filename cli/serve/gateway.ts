import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from "aws-lambda";
import { quote } from "../../lib/errors.ts";
import { LIMITS } from "../../lib/limits.ts";
import { type Reply, refusal } from "./replies.ts";

export type HttpHandler = (event: APIGatewayProxyEventV2) => Promise<APIGatewayProxyStructuredResultV2>;

export interface GatewayRequest {
  method: string;
  /** The path and query, as sent. */
  url: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export type Gateway = (request: GatewayRequest) => Promise<Reply>;

export const TOO_LARGE = refusal(
  413,
  "limit_exceeded",
  `The request is over Lambda's limit of ${LIMITS.payloadBytes / 2 ** 20} MiB. Send fewer instances at a time, or upload a file.`,
);
/** JSON spells no byte with more than six, so a smaller text needs no measuring. */
const SURELY_FITS = LIMITS.payloadBytes / 8;

/** What API Gateway does between a request and a function, for `routes` keyed by route key. */
export function createGateway(routes: Record<string, HttpHandler>): Gateway {
  const patterns = Object.entries(routes).map(([routeKey, handler]) => ({
    routeKey,
    handler,
    pattern: new RegExp(`^${routeKey.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
  }));
  return async (request) => {
    const [path, query = ""] = request.url.split(/\?(.*)/s);
    const target = `${request.method} ${path}`;
    for (const { routeKey, handler, pattern } of patterns) {
      const match = pattern.exec(target);
      if (!match) continue;
      const parameters = decodeParameters(match.groups);
      if (!parameters) return refusal(400, "invalid_request", "The path is not valid percent-encoded UTF-8.");
      return invoke(handler, toEvent(request, routeKey, path, query, parameters));
    }
    return refusal(404, "not_found", `There is no route ${quote(target)}. GET /models lists the models.`);
  };
}

async function invoke(handler: HttpHandler, event: APIGatewayProxyEventV2): Promise<Reply> {
  if (!fitsLambda(event)) return TOO_LARGE;
  const result = await handler(event);
  if (!fitsLambda(result)) return refusal(500, "limit_exceeded", "The reply is over Lambda's limit.");
  const { statusCode = 200, headers = {}, body = "", isBase64Encoded } = result;
  return {
    statusCode,
    headers: headers as Reply["headers"],
    body: isBase64Encoded ? Buffer.from(body, "base64") : body,
  };
}

/** The limit is on the whole event or result as JSON, in which the body's quotes are escaped. */
function fitsLambda(payload: { body?: string }): boolean {
  if ((payload.body?.length ?? 0) < SURELY_FITS) return true;
  return Buffer.byteLength(JSON.stringify(payload)) <= LIMITS.payloadBytes;
}

function decodeParameters(groups: Record<string, string> = {}): Record<string, string> | undefined {
  try {
    return Object.fromEntries(Object.entries(groups).map(([name, text]) => [name, decodeURIComponent(text)]));
  } catch {
    return undefined;
  }
}

function toEvent(
  { method, headers, body }: GatewayRequest,
  routeKey: string,
  path: string,
  query: string,
  pathParameters: Record<string, string>,
): APIGatewayProxyEventV2 {
  const isText = isUtf8(body);
  const now = new Date();
  return {
    version: "2.0",
    routeKey,
    rawPath: path,
    rawQueryString: query,
    headers: headers as APIGatewayProxyEventV2["headers"],
    queryStringParameters: query ? parseQuery(query) : undefined,
    pathParameters,
    body: body.length > 0 ? body.toString(isText ? "utf8" : "base64") : undefined,
    isBase64Encoded: !isText,
    requestContext: {
      accountId: "000000000000",
      apiId: "local",
      domainName: headers.host ?? "127.0.0.1",
      domainPrefix: "local",
      http: {
        method,
        path,
        protocol: "HTTP/1.1",
        sourceIp: "127.0.0.1",
        userAgent: headers["user-agent"] ?? "",
      },
      requestId: randomUUID(),
      routeKey,
      stage: "$default",
      time: now.toISOString(),
      timeEpoch: now.getTime(),
    },
  };
}

/** The gateway joins a repeated key's values with commas. */
function parseQuery(query: string): Record<string, string> {
  const parameters = new URLSearchParams(query);
  return Object.fromEntries(
    [...new Set(parameters.keys())].map((key) => [key, parameters.getAll(key).join(",")]),
  );
}
