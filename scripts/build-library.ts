import { execFileSync } from "node:child_process";
import { build } from "esbuild";
import { BUNDLE_OPTIONS, NODE_MODULE_OPTIONS, ROOT } from "./bundle-options.ts";

// The package's imports and their types. It adds to what scripts/build.ts has put in dist/.
await build({
  ...BUNDLE_OPTIONS,
  entryPoints: ["library/index.ts", "library/classifier.ts"],
  outdir: "dist/library",
  platform: "browser",
  format: "esm",
  // Both entries then share one BayesError and one Classifier.
  splitting: true,
});
await build({ ...NODE_MODULE_OPTIONS, entryPoints: ["client/client.ts"], outdir: "dist/client" });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "library"], {
  cwd: ROOT,
  stdio: "inherit",
});
