import { statSync } from "node:fs";
import { relative, sep } from "node:path";
import { watch } from "chokidar";
import { DATASETS, INBOX } from "../../lib/service/keys.ts";
import { QUIET_MS } from "./quiet-store.ts";

const REPLACEMENT_CHECK_MS = 1_000;

/** Tells of each file under datasets/ or inbox/ that is deleted, or has changed and stopped growing. */
export async function watchFolder(
  directory: string,
  onChange: (key: string, removed: boolean) => void,
  onError: (error: unknown) => void,
): Promise<void> {
  const keyOf = (path: string) => relative(directory, path).replaceAll(sep, "/");
  const isWatched = (key: string) =>
    key === "" || [DATASETS, INBOX].some((root) => `${key}/`.startsWith(root));
  // The store itself is watched, so that datasets/ may be deleted and made again.
  const start = (ignoreInitial: boolean) =>
    watch(directory, {
      ignored: (path) => !isWatched(keyOf(path)),
      ignoreInitial,
      awaitWriteFinish: { stabilityThreshold: QUIET_MS, pollInterval: QUIET_MS / 5 },
    })
      .on("error", onError)
      .on("all", (event, path) => {
        if (!event.endsWith("Dir")) onChange(keyOf(path), event === "unlink");
      });

  let watched = identityOf(directory);
  let watcher = start(true);
  await new Promise<void>((resolve) => watcher.once("ready", resolve));

  // A watch stays with its folder, and so goes deaf when another takes that folder's name.
  setInterval(() => {
    const current = identityOf(directory);
    if (current === undefined || current === watched) return;
    watched = current;
    watcher.close().then(() => {
      watcher = start(false);
    }, onError);
  }, REPLACEMENT_CHECK_MS);
}

/** A new folder may be given the number of one that was deleted. */
function identityOf(directory: string): string | undefined {
  const stats = statSync(directory, { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}
