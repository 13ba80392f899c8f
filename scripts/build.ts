import { rm } from "node:fs/promises";
import { build } from "esbuild";
import { buildConsole } from "./build-console.ts";
import { NODE_MODULE_OPTIONS, ROOT } from "./bundle-options.ts";

// A test names a new folder of its own; only the default one is ours to empty.
const [outdir = "dist"] = process.argv.slice(2);
if (outdir === "dist") await rm(`${ROOT}/dist`, { recursive: true, force: true });

await build({ ...NODE_MODULE_OPTIONS, entryPoints: { bayes: "cli/main.ts" }, outdir });

await buildConsole(outdir);
