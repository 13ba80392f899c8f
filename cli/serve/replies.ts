import type { ServerResponse } from "node:http";

export interface Reply {
  statusCode: number;
  headers: Record<string, string>;
  body: string | Buffer;
}

/** In the API's own shape, so that callers meet one kind of error. */
export function refusal(statusCode: number, code: string, message: string): Reply {
  const body = JSON.stringify({ error: { code, message } });
  return { statusCode, headers: { "content-type": "application/json" }, body };
}

export function send(response: ServerResponse, { statusCode, headers, body }: Reply): void {
  response.statusCode = statusCode;
  for (const name in headers) response.setHeader(name, headers[name]);
  response.end(body);
}
