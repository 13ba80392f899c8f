import { BayesError, quote } from "../../errors.ts";
import { PreconditionFailed, type Store } from "../../store/store.ts";
import { OutOfTime } from "../deadline.ts";
import { abandon } from "../follow-up.ts";
import { interruption } from "../interruption.ts";
import { isStruggling, type Run } from "../lease.ts";
import { nodesOf } from "../merge-tree.ts";
import { requestRun } from "../messages.ts";
import { publishFailure } from "../publish.ts";
import type { RunResult, Services } from "../services.ts";
import { readState } from "../state.ts";
import { isInWorkflow, takeBack } from "./hand-over.ts";
import { Manifest } from "./manifest.ts";
import type { ShardAddress } from "./steps.ts";

const CURE = "Read the shard function's log; if it ran out of memory, raise its memorySize.";

/** Notes an error that no retry of the step would cure, for `recover`. False for a passing fault. */
export async function noteStop(store: Store, run: Run, error: unknown): Promise<boolean> {
  // Workers outlive a Map that fails, and should leave nothing behind.
  if (!isInWorkflow(await readState(store, run.model), run)) return true;
  const manifest = new Manifest(store, run);
  if (error instanceof BayesError) await manifest.writeStop({ kind: "bad-data", problem: error.toJSON() });
  else if (error instanceof PreconditionFailed) await manifest.writeStop({ kind: "restart" });
  else return false;
  return true;
}

/** Notes that a shard has used up its retries. */
export async function noteFault(store: Store, { run, round, shard }: ShardAddress, fault: string) {
  const manifest = new Manifest(store, run);
  if (fault === OutOfTime.NAME) return manifest.writeStop({ kind: "restart" });
  const { node } = await manifest.readShard(round, shard);
  const files = [...nodesOf(node)].flatMap((part) => ("file" in part ? [part.file] : []));
  const { name } = files.reduce((largest, file) => (file.size > largest.size ? file : largest));
  const what =
    files.length === 1 ? quote(name) : `${files.length} files, of which ${quote(name)} is the largest`;
  const problem = interruption(`a worker kept failing (${fault}) on ${what}. ${CURE}`, name);
  await manifest.writeStop({ kind: "fault", problem });
}

/** Ends a run whose execution cannot go on. `fault` names the error that the state machine caught. */
export async function recover({ store, queue }: Services, run: Run, fault: string): Promise<RunResult> {
  const state = await readState(store, run.model);
  if (!isInWorkflow(state, run)) {
    // A step that is retried may find that its first attempt did end the run.
    const ended = state.built?.run === run.id || state.lease?.run === run.id;
    return ended ? { outcome: "unchanged" } : abandon(store, run.model);
  }
  const stop = await new Manifest(store, run).readStop();
  if (stop?.kind === "bad-data" && stop.problem) return publishFailure(store, run, stop.problem);
  const restart = stop?.kind === "restart" || fault === OutOfTime.NAME;
  if (restart && !isStruggling(state)) {
    await takeBack(store, run.model, run.id);
    await requestRun(queue, run.model, { delaySeconds: 1 });
    return { outcome: "continued" };
  }
  const cause = restart
    ? "run after run was cut short, by files that changed as they were read or by a slow store."
    : `a step kept failing (${fault}). ${CURE}`;
  const error = stop?.problem ?? interruption(cause);
  await takeBack(store, run.model, run.id, error);
  return { outcome: "failed", error };
}
