import { build } from "esbuild";
import { ROOT } from "./bundle-options.ts";

/** Bundles the web console into the folder from which `bayes serve` serves it. */
export function buildConsole(dist: string) {
  return build({
    absWorkingDir: ROOT,
    entryPoints: ["console/index.html", "console/icon.svg", "console/main.tsx"],
    outdir: `${dist}/console`,
    loader: { ".html": "copy", ".svg": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome120", "firefox120", "safari17"],
    metafile: true,
    logLevel: "warning",
  });
}

if (import.meta.main) await buildConsole("dist");
