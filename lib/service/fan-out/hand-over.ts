import type { Problem } from "../../errors.ts";
import type { Store } from "../../store/store.ts";
import type { Plan } from "../../train/plan.ts";
import { followUp } from "../follow-up.ts";
import { interruption } from "../interruption.ts";
import { LeaseLost, leaseRemaining, type Run, released } from "../lease.ts";
import { requestRun } from "../messages.ts";
import type { RunResult, Services } from "../services.ts";
import { type ModelState, readState, updateState } from "../state.ts";
import { Manifest, type Round } from "./manifest.ts";

/** An execution's input, and what its steps pass on. It holds numbers and never data. */
export interface Progress {
  run: Run;
  round: number;
  startedAt: number;
  filesCounted: number;
}

/** Thrown out of `settle`, in place of a count that is for the workflow to make. */
export class AnotherRound extends Error {
  readonly plan: Plan | undefined;

  constructor(plan: Plan | undefined) {
    super();
    this.plan = plan;
  }
}

/** Longer than a step can take. It is not what frees the model of an execution that died: the watch is. */
const WORKFLOW_LEASE_MS = 30 * 60_000;
const WATCH_SECONDS = 60;
/** An execution takes a moment to start, and to be known. */
const STARTING_MS = 55_000;

const STOPPED = interruption(
  "its Step Functions execution was stopped, timed out or failed. The execution's history has the cause.",
);

/** Model names are short enough, and plain enough, for an execution's name. */
const executionName = (model: string, id: string) => `${model}-${id}`;

export async function handOver(
  { store, queue, workflow }: Services,
  progress: Progress,
  round: Round,
): Promise<RunResult> {
  if (!workflow) throw new Error("There is no workflow to hand the run to.");
  const { run } = progress;
  await requestRun(queue, run.model, { delaySeconds: WATCH_SECONDS, watch: run });
  await updateState(store, run.model, ({ lease, ...state }) => {
    if (lease?.run !== run.id) throw new LeaseLost();
    return { ...state, lease: { ...lease, until: Date.now() + WORKFLOW_LEASE_MS, handedOver: Date.now() } };
  });
  await new Manifest(store, run).writeRound(progress.round, round);
  await workflow.start(executionName(run.model, run.id), progress);
  return { outcome: "handed-over" };
}

export function isInWorkflow({ lease }: ModelState, run: Pick<Run, "id">): boolean {
  return lease?.run === run.id && lease.handedOver !== undefined;
}

/** Renews the lease once half of it is used. False when the workflow no longer has it. */
export async function keepInWorkflow(store: Store, run: Run): Promise<boolean> {
  const state = await updateState(store, run.model, (state) => {
    if (!state.lease || !isInWorkflow(state, run) || leaseRemaining(state) > WORKFLOW_LEASE_MS / 2) return;
    return { ...state, lease: { ...state.lease, until: Date.now() + WORKFLOW_LEASE_MS } };
  });
  return isInWorkflow(state, run);
}

/** Ends a run in the workflow with nothing built. Returns the state, in which the run may have ended otherwise. */
export function takeBack(store: Store, model: string, id: string, error?: Problem): Promise<ModelState> {
  return updateState(store, model, (state) =>
    state.lease && isInWorkflow(state, { id })
      ? { ...state, lease: released(state.lease, error) }
      : undefined,
  );
}

/** Frees the model if its execution has ended without doing so. Returns the state that follows. */
export async function checkExecution(
  { store, workflow }: Services,
  model: string,
  state: ModelState,
): Promise<ModelState> {
  const { lease } = state;
  if (!workflow || !lease?.handedOver || Date.now() < lease.handedOver + STARTING_MS) return state;
  const running = await workflow.isRunning(executionName(model, lease.run));
  return running ? state : takeBack(store, model, lease.run, STOPPED);
}

/**
 * One message follows each execution through the queue, since an execution that is stopped runs no last step.
 * It starts no run on the same files, so an operator's stop holds, and failures do not go round for ever.
 */
export async function watch(services: Services, run: Run): Promise<RunResult> {
  const { store, queue } = services;
  const seen = await readState(store, run.model);
  const state = isInWorkflow(seen, run) ? await checkExecution(services, run.model, seen) : seen;
  if (services.workflow && isInWorkflow(state, run)) {
    await keepInWorkflow(store, run);
    await requestRun(queue, run.model, { delaySeconds: WATCH_SECONDS, watch: run });
    return { outcome: "busy" };
  }
  await followUp(services, run);
  const died = state !== seen && state.lease?.error?.message === STOPPED.message;
  return died ? { outcome: "failed", error: STOPPED } : { outcome: "unchanged" };
}
