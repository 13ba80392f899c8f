import { relative, sep } from "node:path";
import { watch } from "chokidar";
import { DATASETS, INBOX } from "../../lib/service/keys.ts";
import { QUIET_MS } from "./quiet-store.ts";

/** Tells of each file under datasets/ or inbox/ that is deleted, or has changed and stopped growing. */
export async function watchFolder(
  directory: string,
  onChange: (key: string, removed: boolean) => void,
  onError: (error: unknown) => void,
): Promise<void> {
  const keyOf = (path: string) => relative(directory, path).replaceAll(sep, "/");
  const isWatched = (path: string) =>
    keyOf(path) === "" || [DATASETS, INBOX].some((root) => `${keyOf(path)}/`.startsWith(root));
  // The store itself is watched, so that datasets/ may be deleted and made again.
  const watcher = watch(directory, {
    ignored: (path) => !isWatched(path),
    ignoreInitial: true,
    awaitWriteFinish: { stabilityThreshold: QUIET_MS, pollInterval: QUIET_MS / 5 },
  });
  watcher.on("error", onError).on("all", (event, path) => {
    if (!event.endsWith("Dir")) onChange(keyOf(path), event === "unlink");
  });
  await new Promise<void>((resolve) => watcher.once("ready", resolve));
}
