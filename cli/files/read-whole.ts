import { readFile } from "node:fs/promises";

/** Node leaves the path out of some errors, such as the one for reading a folder. */
export function readWhole(path: string): Promise<Buffer> {
  return readFile(path).catch((error) => Promise.reject(Object.assign(error, { path })));
}
