import { existsSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

/** This code is two folders below the package both as source (cli/serve) and when bundled (dist/chunks). */
const BUILT_CONSOLE = fileURLToPath(new URL("../../dist/console", import.meta.url));

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  // Another site could frame the page and borrow the user's clicks.
  "frame-ancestors 'none'",
  // With no policy allowed, the browser refuses to make markup of any string.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

export type StaticFiles = (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

/** Serves the built console at `/`. Paths that are not its files, or all when it is not built, go to `next`. */
export function consoleFiles(directory = BUILT_CONSOLE): StaticFiles {
  if (!existsSync(directory)) return (_request, _response, next) => next();
  return sirv(directory, {
    dev: true,
    etag: true,
    setHeaders: (response) => response.setHeader("content-security-policy", CONTENT_SECURITY_POLICY),
  });
}
