import { execFileSync } from "node:child_process";
import { build } from "rolldown";
import { FOR_NODE, ROOT } from "./bundle-options.ts";

// The package's imports and their types. It adds to what scripts/build.ts has put in dist/.
await build([
  {
    cwd: ROOT,
    // Built together, so that both entries share one BayesError and one Classifier.
    input: ["library/index.ts", "library/classifier.ts"],
    platform: "browser",
    output: { dir: "dist/library", minify: true },
  },
  { ...FOR_NODE, input: "client/client.ts", output: { dir: "dist/client", minify: true } },
]);
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "library"], {
  cwd: ROOT,
  stdio: "inherit",
});
