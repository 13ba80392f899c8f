import { createHash } from "node:crypto";
import type { BigIntStats } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Up to this size a tag is a hash of the content; above it, of what the file system says of the file. */
const HASHED_BYTES = 2 ** 18;
/** File times move in ticks, so two writes in one tick leave the same time. */
const TICK_MS = 20;

export const isHashed = (size: number | bigint): boolean => size <= HASHED_BYTES;

export function contentTag(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 32);
}

/** The change time catches a copy that keeps the modification time. */
export function statTag({ ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return contentTag(`${ino} ${size} ${mtimeNs} ${ctimeNs}`);
}

/** Waits out the tick of a large file's last change, so that any write from then on changes its tag. */
export async function outlastTick(stats: BigIntStats): Promise<void> {
  const left = Number(stats.ctimeMs) + TICK_MS - Date.now();
  if (left > 0 && !isHashed(stats.size)) await sleep(Math.min(left, TICK_MS));
}
