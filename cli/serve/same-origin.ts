import type { IncomingHttpHeaders } from "node:http";

const LOOPBACK = /^(?:127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

/**
 * The server has no login and may front a real bucket, so no other site's page may reach it:
 * `Host` stops a name rebound to this machine, and `Origin` a form or script sent from elsewhere.
 * Any port is accepted in `Host`, so that forwarded ports work.
 */
export function isOwnRequest({ host = "", origin }: IncomingHttpHeaders): boolean {
  const target = LOOPBACK.exec(host);
  if (!target) return false;
  if (origin === undefined) return true;
  const page = origin.startsWith("http://") ? LOOPBACK.exec(origin.slice("http://".length)) : null;
  return page !== null && page[1] === target[1];
}
