import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT } from "../../scripts/bundle-options.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: { type: "string", default: "1" }, cpu: { type: "boolean", default: false } },
});

export const OPTIONS = { sections: positionals, scale: Number(values.scale), cpu: values.cpu };
if (!(OPTIONS.scale > 0)) throw new Error("--scale takes a number above 0, such as 0.02.");

export const CACHE = join(ROOT, ".cache/bench");
/** Bundles, models and output: emptied at the end of a run. */
export const SCRATCH = join(CACHE, `run-${process.pid}`);
mkdirSync(SCRATCH, { recursive: true });

/** A smoke run shortens the measurements too. */
export const scaledSeconds = (seconds: number) => seconds * Math.min(1, Math.sqrt(OPTIONS.scale));
