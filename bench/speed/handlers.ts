import assert from "node:assert";
import { createReadStream, readFileSync } from "node:fs";
import { cachePrefix, datasetPrefix, MODELS } from "../../lib/service/keys.ts";
import { readState } from "../../lib/service/state.ts";
import { type Cost, lastResult, OUTPUT, run } from "./measure.ts";
import { COMMANDS, eventsFile, store, uploadEvent } from "./rig.ts";

export const upload = (key: string, path: string) => store.putStream(key, createReadStream(path));

export async function removeAll(...prefixes: string[]): Promise<void> {
  for (const prefix of prefixes) await store.delete((await store.list(prefix)).map(({ key }) => key));
}

/** Tells a bundled handler, in a new process, that `key` has changed. */
export async function notify(handler: "train" | "score", key: string): Promise<Cost> {
  const cost = await run([...COMMANDS[handler], eventsFile([uploadEvent(key)])]);
  assert.deepEqual(lastResult(), { batchItemFailures: [] }, readFileSync(OUTPUT, "utf8"));
  return cost;
}

/** Has the train function catch up with a model's folder, and gives the version that it built. */
export async function retrain(model: string, { afresh = false } = {}) {
  if (afresh) await removeAll(cachePrefix(model), `${MODELS}${model}/`);
  const cost = await notify("train", `${datasetPrefix(model)}any.csv`);
  const { built, versions } = await readState(store, model);
  const stored = versions.find(({ version }) => version === built?.version);
  assert(stored, `${model} did not train: ${built?.error?.message}`);
  return { cost, version: stored.version, rows: stored.rows };
}
