import type { Context, SQSRecord } from "aws-lambda";

export type Invocation = Pick<Context, "getRemainingTimeInMillis">;

export function deadlineOf(invocation: Partial<Invocation> | undefined): number {
  return Date.now() + (invocation?.getRemainingTimeInMillis?.() ?? Infinity);
}

/** A message's fields. One that is not a JSON object has none: retrying it would change nothing. */
export function messageOf({ body }: SQSRecord): Record<string, unknown> {
  try {
    return Object(JSON.parse(body));
  } catch {
    return {};
  }
}

/** The keys that an S3 notification names. S3's test event, and any other message, names none. */
export function notifiedKeys({ Records }: Record<string, unknown>): string[] {
  if (!Array.isArray(Records)) return [];
  return Records.flatMap((record) => {
    const key = record?.s3?.object?.key;
    // Keys arrive form-encoded.
    return typeof key === "string"
      ? [new URLSearchParams(`key=${key.replaceAll("&", "%26")}`).get("key") ?? ""]
      : [];
  });
}
