import { join } from "node:path";
import type { InputOptions, OutputOptions } from "rolldown";

export const ROOT = join(import.meta.dirname, "..");

/**
 * Rolldown keeps `const` where esbuild writes `var`, and the engine then builds tables and sizes into the hot
 * loops: counting is a sixth faster.
 */
export const FOR_NODE = {
  cwd: ROOT,
  platform: "node",
  transform: { target: "node20" },
  // The AWS SDK's ES modules can be tree-shaken, and its CommonJS build cannot.
  resolve: { mainFields: ["module", "main"] },
  // The SDK's modules import each other in circles, which only costs a chunk or two.
  checks: { ineffectiveChunkOptimization: false },
} satisfies InputOptions;

/**
 * CommonJS starts faster than ES modules, whose exports are never constants to the engine. Each `import()` gets
 * a file of its own, so that only what is used is parsed.
 */
export const COMMON_JS = {
  format: "cjs",
  minify: true,
  strict: true,
  // An `import("node:http")` would start the ES module loader and, through it, load all of `fetch`.
  dynamicImportInCjs: false,
  chunkFileNames: "chunks/[name]-[hash].cjs",
} satisfies OutputOptions;
