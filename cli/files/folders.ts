import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";

export interface FoundFile {
  path: string;
  /** The path inside the folder, with slashes. */
  name: string;
  size: number;
}

export const isFolder = (path: string) => path !== "-" && statSync(path).isDirectory();

/** Every file under a folder, by name. Links are followed, but not in circles. */
export function filesUnder(folder: string): FoundFile[] {
  return [...walk(folder, "", [])].sort((a, b) => (a.name < b.name ? -1 : 1));
}

function* walk(folder: string, prefix: string, above: string[]): Generator<FoundFile> {
  const real = realpathSync(folder);
  if (above.includes(real)) return;
  for (const entry of readdirSync(folder)) {
    const path = join(folder, entry);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile()) yield { path, name: prefix + entry, size: stats.size };
    else if (stats?.isDirectory()) yield* walk(path, `${prefix}${entry}/`, [...above, real]);
  }
}
