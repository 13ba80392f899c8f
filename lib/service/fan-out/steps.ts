import pMap from "p-map";
import type { Store } from "../../store/store.ts";
import type { Plan } from "../../train/plan.ts";
import { settle } from "../../train/settle.ts";
import type { Statistics } from "../../train/statistics.ts";
import { Counter } from "../counter.ts";
import { explainTimeout, timeShare } from "../deadline.ts";
import { LeaseLost, type Run } from "../lease.ts";
import { buildTree } from "../merge-tree.ts";
import { publish } from "../publish.ts";
import type { RunResult, Services } from "../services.ts";
import { AnotherRound, keepInWorkflow, type Progress } from "./hand-over.ts";
import { Manifest } from "./manifest.ts";
import { CAPACITIES, planWaves } from "./shards.ts";

/** The state of an execution, between its steps. */
export interface Job extends Progress {
  /** The waves of this round that are still to come, each from its first shard up to its end. */
  waves?: [number, number][];
  /** The wave for the Map. */
  shards?: number[];
  /** From the Map: how many files each shard read. */
  counted?: number[];
}

export interface ShardAddress {
  run: Run;
  round: number;
  shard: number;
}

const CONCURRENT_WRITES = 32;
/** Leaves a worker time to say why it stopped. */
const COUNTING_SHARE = 0.97;
/** The root takes this long only when the cache was deleted under the run. */
const MERGING_SHARE = 0.5;

/** Gives the next wave, which is empty when only the root is left. A round's first call writes its shards. */
export async function planWave(services: Services, { counted = [], ...job }: Job): Promise<Job> {
  if (!(await keepInWorkflow(services.store, job.run))) throw new LeaseLost();
  const [[first, end] = [0, 0], ...waves] = job.waves ?? (await writeShards(services, job));
  const shards = Array.from({ length: end - first }, (_, index) => first + index);
  return {
    ...job,
    waves,
    shards,
    filesCounted: counted.reduce((sum, files) => sum + files, job.filesCounted),
  };
}

async function writeShards({ store, capacities = CAPACITIES }: Services, { run, round }: Job) {
  const manifest = new Manifest(store, run);
  const { dataset, plan, guess, counted } = await manifest.readRound(round);
  const waves = planWaves(buildTree(dataset.files), new Set(counted), capacities.shard);
  await pMap(
    waves.flat(),
    (node, shard) => manifest.writeShard(round, shard, { settings: dataset.settings, plan, guess, node }),
    { concurrency: CONCURRENT_WRITES },
  );
  let end = 0;
  return waves.map(({ length }): [number, number] => {
    end += length;
    return [end - length, end];
  });
}

/** Leaves one node's statistics in the cache, and returns how many files that read. */
export async function countShard(store: Store, { run, round, shard }: ShardAddress, deadline: number) {
  const { settings, plan, guess, node } = await new Manifest(store, run).readShard(round, shard);
  const signal = timeShare(deadline, COUNTING_SHARE);
  const counter = new Counter(store, run.model, settings, { guess, signal });
  await counter.statistics(node, plan).catch(explainTimeout(counter, signal));
  return counter.filesCounted;
}

/** Merges the root. Then it fits and publishes, or gives the job for another round. */
export async function finishRound(store: Store, job: Job, deadline: number): Promise<RunResult | Job> {
  const { run, round, startedAt } = job;
  if (!(await keepInWorkflow(store, run))) throw new LeaseLost();
  const manifest = new Manifest(store, run);
  const { dataset, plan, guess } = await manifest.readRound(round);
  const signal = timeShare(deadline, MERGING_SHARE);
  const counter = new Counter(store, run.model, dataset.settings, { guess, signal });
  const merged = await counter.root(buildTree(dataset.files), plan).catch(explainTimeout(counter, signal));
  const filesCounted = job.filesCounted + counter.filesCounted;

  // This round's statistics stand in for the earlier rounds', so that `settle` keeps its own count of them.
  let asked = 0;
  const count = async (next: Plan | undefined): Promise<Statistics> => {
    if (asked++ > round) throw new AnotherRound(next);
    return merged;
  };
  try {
    return { ...(await publish(store, run, dataset, await settle(count, dataset.settings))), filesCounted };
  } catch (error) {
    if (!(error instanceof AnotherRound)) throw error;
    await manifest.writeRound(round + 1, { dataset, plan: error.plan, counted: [] });
    return { run, round: round + 1, startedAt, filesCounted };
  }
}
