import { mkdir, writeFile } from "node:fs/promises";
import { dirname, posix } from "node:path";
import { build, type Plugin } from "esbuild";
import { zipSync } from "fflate";
import { BUNDLE_OPTIONS } from "./bundle-options.ts";

/** A fixed time, so that the same code gives the same zip; and Unix mode 644, which Lambda needs to read it. */
const ZIP_OPTIONS = { mtime: "2000-01-01T00:00:00", os: 3, attrs: 0o100644 << 16 };
const LATE_STORE = "./s3-store.cjs";

/**
 * A file is parsed whole even when little of it runs, so the S3 store, where it is imported late, gets a file of
 * its own. esbuild's splitting would not do: its shared chunks bring a third of the SDK back.
 */
const lateStore: Plugin = {
  name: "late-store",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/s3-store\.ts$/ }, ({ kind }) =>
      kind === "dynamic-import" ? { path: LATE_STORE, external: true } : undefined,
    ),
};

/** Bundles one entry point, given without its extension. CommonJS starts faster on Lambda. */
export async function bundleFunction(entry: string) {
  const { outputFiles, metafile } = await build({
    ...BUNDLE_OPTIONS,
    entryPoints: [`${entry}.ts`],
    format: "cjs",
    target: "node24",
    // The SDK's `import("node:http")` would start the ES module loader and, through it, load all of `fetch`.
    supported: { "dynamic-import": false },
    plugins: [lateStore],
    write: false,
    metafile: true,
  });
  const [{ inputs, imports }] = Object.values(metafile.outputs);
  return { code: outputFiles[0].contents, inputs, imports };
}

/** What a function's zip holds, by path. */
export async function functionFiles(entry: string): Promise<Record<string, Uint8Array>> {
  const { code, imports } = await bundleFunction(entry);
  const files = { [`${entry}.js`]: code, "package.json": Buffer.from('{"type":"commonjs"}') };
  if (imports.some(({ path }) => path === LATE_STORE)) {
    files[posix.join(dirname(entry), LATE_STORE)] = (await bundleFunction("lib/store/s3-store")).code;
  }
  return files;
}

export async function zipFunction(entry: string, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, zipSync(await functionFiles(entry), ZIP_OPTIONS));
}
