import { BayesError } from "../errors.ts";
import { PreconditionFailed, type Queue, type Store } from "../store/store.ts";
import { TRAINER } from "../train/fit.ts";
import type { Plan } from "../train/plan.ts";
import { settle } from "../train/settle.ts";
import { Counter } from "./counter.ts";
import { type Folder, listFolder } from "./folder.ts";
import {
  holdingLease,
  LeaseLost,
  leaseRemaining,
  type Run,
  releaseLease,
  renewLease,
  takeLease,
} from "./lease.ts";
import { requestRun } from "./messages.ts";
import { type Built, publish, publishEmpty, publishFailure } from "./publish.ts";
import { readState } from "./state.ts";
import { sweepVersions } from "./versions.ts";
import { planWork, tidy } from "./work.ts";

export type RunResult =
  | (Built & { filesCounted?: number })
  /** Nothing new. */
  | { outcome: "unchanged" }
  /** Another run has the model; one more is queued behind it. */
  | { outcome: "busy" }
  /** Time ran out, or a file changed as it was read. What was counted is kept, and another run is queued. */
  | { outcome: "continued" }
  | { outcome: "superseded" };

export interface Services {
  store: Store;
  queue: Queue;
}

/** The share of an invocation's time that counting leaves for fitting and publishing. */
const FITTING_SHARE = 0.2;
/** Nothing can renew the lease while the fit has the processor. */
const FITTING_LEASE_MS = 180_000;
/** A smaller file that outlasts an invocation points to a slow store, which passes. */
const LARGE_FILE_BYTES = 32 * 2 ** 20;
const MAX_WAIT_SECONDS = 60;
const MAX_SETBACKS = 4;

class OutOfTime extends Error {
  override readonly name = "OutOfTime";
}

class RunsKeepFailing extends Error {
  override readonly name = "RunsKeepFailing";
}

/** Brings a model up to date with its folder. It throws on a passing fault, and is always safe to call again. */
export async function reconcile(services: Services, model: string, deadline = Infinity): Promise<RunResult> {
  const { store, queue } = services;
  const state = await readState(store, model);
  // A new message starts SQS's count of attempts again, so runs that keep dying could keep each other going for ever.
  const struggling = (state.lease?.setbacks ?? 0) >= MAX_SETBACKS;
  const waitInLine = async (milliseconds: number): Promise<RunResult> => {
    if (struggling) throw new RunsKeepFailing();
    const delaySeconds = Math.min(MAX_WAIT_SECONDS, Math.ceil(milliseconds / 10_000));
    await requestRun(queue, model, { delaySeconds });
    return { outcome: "busy" };
  };

  if (leaseRemaining(state) > 0) return waitInLine(leaseRemaining(state));
  const folder = await listFolder(store, model);
  if (state.sequence === 0 && folder.files.length === 0) return { outcome: "unchanged" };
  const current =
    !state.lease && state.built?.fingerprint === folder.fingerprint && state.built.trainer === TRAINER;
  if (current && (await tidy(store, model, state, folder))) return { outcome: "unchanged" };
  const run = await takeLease(store, model, state, folder.fingerprint);
  if (!run) return waitInLine(1);

  let result: RunResult;
  try {
    result = await holdingLease(store, run, (lost) => build(store, run, folder, state.plan, deadline, lost));
  } catch (error) {
    if (error instanceof LeaseLost) return abandon(store, model);
    const progressed = error instanceof OutOfTime;
    // If this fails too, the lease expires by itself.
    await releaseLease(store, run, { progressed }).catch(() => {});
    if (!progressed && (struggling || !(error instanceof PreconditionFailed))) throw error;
    await requestRun(queue, model, { delaySeconds: progressed ? 0 : 1 });
    return { outcome: "continued" };
  }
  // The result must reach the alarms, and any later run does the same chores.
  await followUp(services, run).catch(() => requestRun(queue, model, { delaySeconds: 1 }));
  return result;
}

/** After a build: deletes the versions that it evicted, and queues another run if the folder has moved on. */
export async function followUp({ store, queue }: Services, run: Run): Promise<void> {
  const [folder] = await Promise.all([listFolder(store, run.model), sweepVersions(store, run.model)]);
  if (folder.fingerprint !== run.fingerprint) await requestRun(queue, run.model);
}

async function build(
  store: Store,
  run: Run,
  folder: Folder,
  guess: Plan | undefined,
  deadline: number,
  lost: AbortSignal,
): Promise<RunResult> {
  const timed = Number.isFinite(deadline);
  const countingMs = Math.max(0, Math.floor((deadline - Date.now()) * (1 - FITTING_SHARE)));
  const signal = timed ? AbortSignal.any([lost, AbortSignal.timeout(countingMs)]) : lost;
  try {
    const { dataset, tree, cached } = await planWork(store, run.model, folder);
    if (!tree) return await publishEmpty(store, run);
    const counter = new Counter(store, run.model, dataset.settings, { cached, signal, guess });
    const statistics = await settle((plan) => counter.root(tree, plan), dataset.settings).catch((error) => {
      lost.throwIfAborted();
      throw signal.aborted ? whyTimeRanOut(counter, error) : error;
    });
    if (timed) await renewLease(store, run, Math.min(FITTING_LEASE_MS, deadline - Date.now()));
    return { ...(await publish(store, run, dataset, statistics)), filesCounted: counter.filesCounted };
  } catch (error) {
    if (error instanceof BayesError) return publishFailure(store, run, error.toJSON());
    throw error;
  }
}

function whyTimeRanOut({ nodesSaved, lastFile }: Counter, error: unknown): unknown {
  if (nodesSaved > 0) return new OutOfTime();
  if (!lastFile || lastFile.size < LARGE_FILE_BYTES) return error;
  const message =
    "this file cannot be counted in the time that one invocation has. Split it into several files.";
  return new BayesError("limit_exceeded", message, { file: lastFile.name });
}

/** A run that lost its lease may have written after its successor swept, so it sweeps by the folder of now. */
async function abandon(store: Store, model: string): Promise<RunResult> {
  await planWork(store, model, await listFolder(store, model)).catch((error) => {
    if (!(error instanceof BayesError)) throw error;
  });
  await sweepVersions(store, model);
  return { outcome: "superseded" };
}
