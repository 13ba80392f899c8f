import { rm } from "node:fs/promises";
import { build } from "esbuild";
import { BUNDLE_OPTIONS, ROOT } from "./bundle-options.ts";

// A test names a new folder of its own; only the default one is ours to empty.
const [outdir = "dist"] = process.argv.slice(2);
if (outdir === "dist") await rm(`${ROOT}/dist`, { recursive: true, force: true });

// Splitting turns each `import()` into a file of its own, so a command loads only what it uses.
await build({
  ...BUNDLE_OPTIONS,
  entryPoints: { bayes: "cli/main.ts" },
  outdir,
  chunkNames: "chunks/[name]-[hash]",
  format: "esm",
  splitting: true,
  target: "node20",
  // CommonJS dependencies call `require` for Node's own modules, and an ES module has none.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
});
