import { createHash, createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

export const KEYS = { accessKeyId: "AKIDTEST", secretAccessKey: "test/secret+key", sessionToken: "to/ken+=" };
export const REGION = "eu-west-1";

const sha256 = (data) => createHash("sha256").update(data).digest("hex");
const encode = (text) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

/** Signature Version 4 worked out from the bytes received, with none of AWS's code. */
function isSigned({ method, url, headers }, body) {
  const [, names, signature] =
    /SignedHeaders=([^,]+), ?Signature=(\w+)/.exec(headers.authorization ?? "") ?? [];
  if (!names?.split(";").includes("host")) return false;
  const [path, query = ""] = url.split("?");
  const pairs = query.split("&").filter(Boolean);
  const canonical = [
    method,
    path.split("/").map(encode).join("/"),
    pairs
      .map((pair) => pair.split("=").map(decodeURIComponent).map(encode).join("="))
      .sort()
      .join("&"),
    ...names.split(";").map((name) => `${name}:${headers[name]}`),
    "",
    names,
    sha256(body),
  ].join("\n");
  const time = headers["x-amz-date"];
  const scope = [time.slice(0, 8), REGION, "execute-api", "aws4_request"];
  const toSign = ["AWS4-HMAC-SHA256", time, scope.join("/"), sha256(canonical)].join("\n");
  const sign = (key, text) => createHmac("sha256", key).update(text).digest();
  const expected = [...scope, toSign].reduce(sign, `AWS4${KEYS.secretAccessKey}`).toString("hex");
  return (
    signature === expected &&
    headers.authorization.includes(`Credential=${KEYS.accessKeyId}/${scope.join("/")}`) &&
    headers["x-amz-security-token"] === KEYS.sessionToken
  );
}

/** A server that keeps what it was sent, and lets `answer` reply. */
export async function startRecorder(answer) {
  const received = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    received.push({ url: request.url, headers: request.headers });
    await answer(request, body, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, received, close };
}

/** Stands where API Gateway's IAM authorizer does. What is rightly signed goes on to `behind`, if given. */
export function startVerifier(behind) {
  return startRecorder(async (request, body, response) => {
    if (!isSigned(request, body)) return response.writeHead(403).end('{"message":"Forbidden"}');
    if (!behind) return response.end('{"accepted":true}');
    const reply = await fetch(behind + request.url, {
      method: request.method,
      body: body.length ? body : null,
    });
    response.writeHead(reply.status).end(await reply.text());
  });
}
