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
