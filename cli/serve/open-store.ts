import { BayesError, quote } from "../../lib/errors.ts";
import { FolderStore } from "../../lib/store/folder-store.ts";
import type { Store } from "../../lib/store/store.ts";

/** Undefined for a folder. */
export function bucketOf(location: string): string | undefined {
  if (!location.includes("://")) return undefined;
  const bucket = /^s3:\/\/([^/]+)\/?$/.exec(location)?.[1];
  if (bucket) return bucket;
  throw new BayesError(
    "invalid_request",
    `${quote(location)} is not a store. Give a folder, or s3://BUCKET with no path.`,
  );
}

/** AWS's libraries are loaded only for a bucket. */
export async function openStore(location: string): Promise<Store> {
  const bucket = bucketOf(location);
  if (!bucket) return new FolderStore(location);
  const { S3Store } = await import("../../lib/store/s3-store.ts");
  return new S3Store(bucket);
}
