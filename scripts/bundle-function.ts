import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { zipSync } from "fflate";
import { build } from "rolldown";
import { COMMON_JS, FOR_NODE } from "./bundle-options.ts";

/** A fixed time, so that the same code gives the same zip; and Unix mode 644, which Lambda needs to read it. */
const ZIP_OPTIONS = { mtime: "2000-01-01T00:00:00", os: 3, attrs: 0o100644 << 16 };

/** All that a cold start needs is one file. */
const codeSplitting = { groups: [{ name: "start", tags: ["$initial" as const] }] };

/** Bundles one entry point, given without its extension. */
export async function bundleFunction(entry: string) {
  const input = { [entry]: `${entry}.ts` };
  const { output } = await build({
    ...FOR_NODE,
    input,
    output: { ...COMMON_JS, codeSplitting },
    write: false,
  });
  return output.filter((file) => file.type === "chunk");
}

/** What a function's zip holds, by path. */
export async function functionFiles(entry: string): Promise<Record<string, Uint8Array>> {
  const files = (await bundleFunction(entry)).map(({ fileName, code }) => [fileName, Buffer.from(code)]);
  return { ...Object.fromEntries(files), "package.json": Buffer.from('{"type":"commonjs"}') };
}

export async function zipFunction(entry: string, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, zipSync(await functionFiles(entry), ZIP_OPTIONS));
}
