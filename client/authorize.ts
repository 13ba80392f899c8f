import type { Credentials, OutgoingRequest } from "./sign.ts";

export interface AuthOptions {
  /**
   * `"aws"` signs with SigV4, `{ token }` sends a bearer token, and `"none"` sends neither.
   * Default: `"aws"`, but `"none"` for a server on this machine when no `credentials` are given.
   */
  auth?: "aws" | "none" | { token: string | (() => string | Promise<string>) };
  /** Default: the region in an `execute-api` address, else `AWS_REGION`. */
  region?: string;
  /** Default: AWS's usual chain of environment, profile, single sign-on and role. */
  credentials?: Credentials;
}

/** Gives a request's headers with the proof of who sends it. */
export type Authorize = (request: OutgoingRequest) => Promise<Record<string, string>>;

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

export function createAuthorizer(endpoint: URL, options: AuthOptions): Authorize {
  const isLocal = LOOPBACK.includes(endpoint.hostname);
  const { auth = isLocal && !options.credentials ? "none" : "aws" } = options;
  if (auth === "none") return async ({ headers }) => headers;
  if (endpoint.protocol !== "https:" && !isLocal) {
    throw new Error(`Credentials are not sent to ${endpoint.origin} unencrypted. Use https.`);
  }
  if (auth !== "aws") {
    const { token } = auth;
    return async ({ headers }) => ({
      ...headers,
      authorization: `Bearer ${typeof token === "string" ? token : await token()}`,
    });
  }
  const region =
    options.region ??
    /\.execute-api\.([a-z0-9-]+)\./.exec(endpoint.hostname)?.[1] ??
    process.env.AWS_REGION ??
    process.env.AWS_DEFAULT_REGION;
  if (!region) throw new Error(`The address ${endpoint.origin} names no region to sign for. Set AWS_REGION.`);
  let signer: Promise<Authorize> | undefined;
  return async (request) => {
    signer ??= import("./sign.ts").then(({ createSigner }) => createSigner(region, options.credentials));
    return (await signer)(request);
  };
}
