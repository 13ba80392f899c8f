import pMap from "p-map";
import { BayesError, quote } from "../errors.ts";
import type { Store } from "../store/store.ts";
import { listFolder } from "./folder.ts";
import { interruptionOf } from "./interruption.ts";
import { DATASETS, MODEL_NAME, MODELS } from "./keys.ts";
import { leaseRemaining } from "./lease.ts";
import { findVersion, type ModelState, readState } from "./state.ts";
import { withState } from "./stored-versions.ts";
import { readReport } from "./versions.ts";

export const STATES = ["training", "ready", "held", "failed", "empty"] as const;

const CONCURRENT_READS = 16;

function stateName({ built, hold }: ModelState, upToDate: boolean): (typeof STATES)[number] {
  if (!built || !upToDate) return "training";
  if (built.error) return "failed";
  if (!built.version) return "empty";
  return hold ? "held" : "ready";
}

export async function modelNames(store: Store): Promise<string[]> {
  const names = await Promise.all([store.folders(DATASETS), store.folders(MODELS)]);
  return [...new Set(names.flat())].filter((name) => MODEL_NAME.test(name)).sort();
}

/** From the states alone, without listing each folder, so an upload shows only when its run begins. */
export async function listModels(store: Store) {
  const describe = async (model: string) => {
    // One damaged state must not hide the other models.
    const state = await readState(store, model).catch((error) =>
      error instanceof BayesError ? undefined : Promise.reject(error),
    );
    if (!state) return [{ model, state: "failed" as const, version: null }];
    if (state.sequence === 0 && (await listFolder(store, model)).files.length === 0) return [];
    const name = interruptionOf(state) ? "failed" : stateName(state, leaseRemaining(state) === 0);
    return [{ model, state: name, version: state.live ?? null }];
  };
  return (await pMap(await modelNames(store), describe, { concurrency: CONCURRENT_READS })).flat();
}

function noSuchModel(model: string): BayesError {
  const message = `There is no model ${quote(model)}. Put a labelled file in ${DATASETS}${model}/ to make it.`;
  return new BayesError("model_not_found", message);
}

/** The state of a model that has one, or has files. */
export async function requireModel(store: Store, model: string): Promise<ModelState> {
  const state = await readState(store, model);
  if (state.sequence === 0 && (await listFolder(store, model)).files.length === 0) throw noSuchModel(model);
  return state;
}

/** `upToDate` compares the last build with a listing made now, so it never lags an upload that has returned. */
export function readStatus(store: Store, model: string) {
  return withState(store, model, async (state) => {
    const live = findVersion(state, state.live);
    const [folder, report] = await Promise.all([
      listFolder(store, model),
      live && readReport(store, model, live),
    ]);
    if (state.sequence === 0 && folder.files.length === 0) throw noSuchModel(model);
    // A run under way may be building a content that the folder has already left.
    const built = state.built?.fingerprint === folder.fingerprint && leaseRemaining(state) === 0;
    const interrupted = state.lease?.fingerprint === folder.fingerprint ? interruptionOf(state) : undefined;
    const name = interrupted ? "failed" : stateName(state, built);
    return {
      model,
      state: name,
      upToDate: name !== "training",
      version: live?.version ?? null,
      rows: live?.rows ?? null,
      label: live?.label ?? null,
      trainedAt: live?.trainedAt ?? null,
      latest: state.latest ?? null,
      pinned: state.pinned !== undefined,
      error: name === "failed" ? (interrupted ?? state.built?.error) : undefined,
      held: name === "held" ? state.hold : undefined,
      report: report ?? null,
    };
  });
}
