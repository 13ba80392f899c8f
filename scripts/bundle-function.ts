import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { build } from "esbuild";
import { zipSync } from "fflate";
import { BUNDLE_OPTIONS } from "./bundle-options.ts";

/** A fixed time, so that the same code gives the same zip; and Unix mode 644, which Lambda needs to read it. */
const ZIP_OPTIONS = { mtime: "2000-01-01T00:00:00", os: 3, attrs: 0o100644 << 16 };

/** Bundles one entry point, given without its extension. CommonJS starts faster on Lambda. */
export async function bundleFunction(entry: string) {
  const { outputFiles, metafile } = await build({
    ...BUNDLE_OPTIONS,
    entryPoints: [`${entry}.ts`],
    format: "cjs",
    target: "node24",
    // The SDK's `import("node:http")` would start the ES module loader and, through it, load all of `fetch`.
    supported: { "dynamic-import": false },
    write: false,
    metafile: true,
  });
  return { code: outputFiles[0].contents, inputs: Object.values(metafile.outputs)[0].inputs };
}

export async function zipFunction(entry: string, path: string): Promise<void> {
  const { code } = await bundleFunction(entry);
  const files = { [`${entry}.js`]: code, "package.json": Buffer.from('{"type":"commonjs"}') };
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, zipSync(files, ZIP_OPTIONS));
}
