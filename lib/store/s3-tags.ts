export const quoted = (etag: string) => `"${etag}"`;
export const unquoted = (etag = "") => etag.replaceAll('"', "");
