import type { Problem } from "../errors.ts";
import type { Store } from "../store/store.ts";
import { fit, TRAINER } from "../train/fit.ts";
import type { Statistics } from "../train/statistics.ts";
import { type Dataset, unreadWarnings } from "./folder.ts";
import { type Basis, basisOf, type Hold, judge } from "./gate.ts";
import { VERSION_PARTS, versionKey } from "./keys.ts";
import { LeaseLost, type Run } from "./lease.ts";
import { SERVICE_LIMITS } from "./limits.ts";
import { type Build, findVersion, type ModelState, type StoredVersion, updateState } from "./state.ts";
import { versionOf } from "./version.ts";

export type Built =
  | { outcome: "published"; version: string; rows: number }
  | { outcome: "held"; version: string; rows: number; hold: Hold }
  | { outcome: "failed"; error: Problem }
  | { outcome: "empty" };

/** Fits, stores the version, puts it to the gate and ends the run. Throws `BayesError` when no model can be fitted. */
export async function publish(
  store: Store,
  run: Run,
  dataset: Dataset,
  statistics: Statistics,
): Promise<Built> {
  const { artifact, report, heldOut } = fit(statistics, dataset.settings);
  const { label, rows, files, accuracy, macroF1, logLoss } = report;
  const version = versionOf(artifact);
  const trainedAt = new Date().toISOString();
  const stored = { version, run: run.id, trainedAt, label, rows, files, accuracy, macroF1, logLoss };
  const basis = basisOf(dataset, report, heldOut);
  const parts = {
    model: artifact,
    report: JSON.stringify({ ...report, warnings: [...report.warnings, ...unreadWarnings(dataset)] }),
    settings: JSON.stringify(dataset.settings),
    basis: JSON.stringify(basis),
  };
  await Promise.all(VERSION_PARTS.map((part) => store.put(versionKey(run.model, stored, part), parts[part])));

  let hold: Hold | undefined;
  await finish(store, run, { version }, async (state) => {
    // Judged inside the update, so that it is against the version that is live when the state is written.
    hold = await judgeAgainstLive(store, run.model, state, version, basis);
    const live = state.pinned ?? (hold ? state.live : version);
    const plan = statistics.plan ?? undefined;
    return { latest: version, hold, live, plan, versions: retain(state, stored, live) };
  });
  return hold ? { outcome: "held", version, rows, hold } : { outcome: "published", version, rows };
}

/** Ends the run and leaves the live version as it is. */
export async function publishFailure(store: Store, run: Run, error: Problem): Promise<Built> {
  await finish(store, run, { error }, () => ({}));
  return { outcome: "failed", error };
}

export async function publishEmpty(store: Store, run: Run): Promise<Built> {
  await finish(store, run, {}, ({ built }) => {
    // A version that was pinned while the folder was already empty stays live.
    const wasEmpty = built && !built.version && !built.error;
    return wasEmpty ? {} : { live: undefined, latest: undefined, hold: undefined, plan: undefined };
  });
  return { outcome: "empty" };
}

/** The one write that makes a run count. Only the run whose lease is in the state can make it. */
async function finish(
  store: Store,
  run: Run,
  result: Pick<Build, "version" | "error">,
  changes: (state: ModelState) => Partial<ModelState> | Promise<Partial<ModelState>>,
): Promise<void> {
  const built = { run: run.id, fingerprint: run.fingerprint, trainer: TRAINER, ...result };
  await updateState(store, run.model, async (state) => {
    if (state.built?.run === run.id) return undefined;
    if (state.lease?.run !== run.id) throw new LeaseLost();
    return { ...state, ...(await changes(state)), built, lease: undefined };
  });
}

async function judgeAgainstLive(
  store: Store,
  model: string,
  state: ModelState,
  version: string,
  basis: Basis,
) {
  const live = findVersion(state, state.live);
  if (!live || live.version === version) return undefined;
  // If the live version's files are gone, either the state has moved on and this write will be refused,
  // or somebody deleted them and any whole version is better.
  const stored = await store.get(versionKey(model, live, "basis"));
  return stored && judge(model, JSON.parse(new TextDecoder().decode(stored.bytes)), basis);
}

function retain(state: ModelState, stored: StoredVersion, live: string | undefined): StoredVersion[] {
  const trainedAt = state.latest === stored.version ? findVersion(state, state.latest)?.trainedAt : undefined;
  const others = state.versions.filter(({ version }) => version !== stored.version);
  return [{ ...stored, trainedAt: trainedAt ?? stored.trainedAt }, ...others].filter(
    ({ version }, age) => age < SERVICE_LIMITS.retainedVersions || version === live,
  );
}
