import { closeSync, openSync, rmSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** A lock is held for microseconds, so one this old was left by a process that died. */
const ABANDONED_MS = 10_000;

/** Runs `action` while no other process does. It is synchronous, so nothing in this process runs either. */
export async function withLock<T>(path: string, action: () => T): Promise<T> {
  const release = () => rmSync(path, { force: true });
  while (!tryLock(path)) {
    const held = statSync(path, { throwIfNoEntry: false });
    if (held && Math.abs(Date.now() - held.mtimeMs) > ABANDONED_MS) release();
    else await sleep(2);
  }
  try {
    return action();
  } finally {
    release();
  }
}

function tryLock(path: string): boolean {
  try {
    closeSync(openSync(path, "wx"));
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}
