import { join } from "node:path";
import type { BuildOptions } from "esbuild";

export const ROOT = join(import.meta.dirname, "..");

/** What the command's bundle and the functions' bundles share. */
export const BUNDLE_OPTIONS = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: "node",
  minify: true,
  // The AWS SDK's ES modules can be tree-shaken, and its CommonJS build cannot.
  mainFields: ["module", "main"],
  logLevel: "warning",
} satisfies BuildOptions;

/** ES modules for Node. Splitting turns each `import()` into a file of its own, so only what is used loads. */
export const NODE_MODULE_OPTIONS = {
  ...BUNDLE_OPTIONS,
  chunkNames: "chunks/[name]-[hash]",
  format: "esm",
  splitting: true,
  target: "node20",
  // CommonJS dependencies call `require` for Node's own modules, and an ES module has none.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
} satisfies BuildOptions;
