import type { Readable } from "node:stream";
import { fromEnv } from "@aws-sdk/credential-provider-env";
import { Sha256 } from "@smithy/core/checksum";
import { escapeUriPath } from "@smithy/core/protocols";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import { SignatureV4 } from "@smithy/signature-v4";
import { AWS_TIMEOUTS } from "./aws-timeouts.ts";
import { unquoted } from "./s3-tags.ts";
import type { StoredObject, StoreReader } from "./store.ts";

/** Whatever else decides the SDK's endpoint or credentials. */
const UNUSUAL_SETTING = /^AWS_(USE_|PROFILE$|CONFIG_FILE$|ENDPOINT_URL_S3$|IGNORE_CONFIGURED_)/;
const COMMERCIAL_REGION = /^(af|ap|ca|eu|il|me|mx|sa|us)-[a-z]+-\d+$/;

/** Undefined where only the SDK's rules can tell. */
export function plainBucketUrl(bucket: string, env: NodeJS.ProcessEnv): string | undefined {
  if (Object.keys(env).some((name) => UNUSUAL_SETTING.test(name))) return undefined;
  if (!/^[a-z0-9-]+$/.test(bucket) || !COMMERCIAL_REGION.test(env.AWS_REGION ?? "")) return undefined;
  const endpoint = env.AWS_ENDPOINT_URL?.replace(/\/$/, "");
  return endpoint ? `${endpoint}/${bucket}/` : `https://${bucket}.s3.${env.AWS_REGION}.amazonaws.com/`;
}

/**
 * Loading the S3 client is half of a cold start, and a read that succeeds needs only the SDK's signer and HTTP
 * handler. From the first read that does not, `S3Store` takes over: it alone retries, resumes and interprets.
 */
export class QuickS3Reader implements StoreReader {
  readonly #bucket: string;
  readonly #url: string | undefined;
  readonly #http = new NodeHttpHandler(AWS_TIMEOUTS);
  readonly #signer = new SignatureV4({
    service: "s3",
    region: process.env.AWS_REGION ?? "",
    credentials: fromEnv(),
    sha256: Sha256,
    uriEscapePath: false,
  });
  #store: Promise<StoreReader> | undefined;

  constructor(bucket: string) {
    this.#bucket = bucket;
    this.#url = plainBucketUrl(bucket, process.env);
  }

  async get(key: string, options: { signal?: AbortSignal } = {}): Promise<StoredObject | undefined> {
    if (this.#url && !this.#store) {
      const object = await this.#getOnce(new URL(this.#url), key, options.signal).catch(() => undefined);
      if (object) return object;
    }
    options.signal?.throwIfAborted();
    this.#store ??= import("./s3-store.ts").then(({ S3Store }) => new S3Store(this.#bucket));
    return (await this.#store).get(key, options);
  }

  async #getOnce({ protocol, host, hostname, port, pathname }: URL, key: string, abortSignal?: AbortSignal) {
    const path = pathname + escapeUriPath(key);
    const request = {
      method: "GET",
      protocol,
      hostname,
      port: Number(port) || undefined,
      path,
      headers: { host },
    };
    const signed = (await this.#signer.sign(request)) as Parameters<NodeHttpHandler["handle"]>[0];
    const { statusCode, headers, body } = (await this.#http.handle(signed, { abortSignal })).response;
    const bytes = Buffer.concat(await (body as Readable).toArray());
    return statusCode === 200 ? { bytes, etag: unquoted(headers.etag) } : undefined;
  }
}
