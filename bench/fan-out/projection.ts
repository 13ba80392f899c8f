import { CAPACITIES, loadOf, planWaves } from "../../lib/service/fan-out/shards.ts";
import { buildTree, nodesOf, type TreeNode } from "../../lib/service/merge-tree.ts";

/** Processor seconds, with a cold start in each step. */
export interface Rates {
  countSecondsAByte: number;
  mergeSeconds: number;
  planSeconds: number;
  finishSeconds: number;
  /** Of one node in the cache. */
  statisticsBytes: number;
}

/** What one machine cannot measure. docs/scale.md lists these. */
const ASSUMED = { s3BytesASecond: 75e6, waveSeconds: 5, memoryGb: 2, workers: 100 };
const DOLLARS = { gbSecond: 0.0000166667, transition: 0.000025, get: 0.0000004, putOrList: 0.000005 };

/** Lays the product's own shards for this many files on the workers, and prices them. */
export function project(totalBytes: number, fileBytes: number, rates: Rates) {
  const files = Array.from({ length: Math.round(totalBytes / fileBytes) }, (_, index) => {
    const name = `part-${index}.csv`;
    return { name, key: name, etag: "", size: fileBytes };
  });
  const tree = buildTree(files);
  const nodes = [...nodesOf(tree)];
  const fannedOut = loadOf(tree, new Set(), CAPACITIES.invocation) > 1;
  const waves = fannedOut ? planWaves(tree, new Set(), CAPACITIES.shard) : [];

  const transfer = (bytes: number) => bytes / ASSUMED.s3BytesASecond;
  const counting = (node: TreeNode) =>
    node.bytes * rates.countSecondsAByte +
    transfer(node.bytes + [...nodesOf(node)].length * rates.statisticsBytes);
  const mergeTransfer = transfer(5 * rates.statisticsBytes);
  const shardSeconds = waves.map((wave) =>
    wave.map((node) =>
      loadOf(node, new Set(), CAPACITIES.shard) > 1 && "children" in node
        ? rates.mergeSeconds + mergeTransfer
        : counting(node),
    ),
  );
  const alone = fannedOut ? (waves.length + 2) * rates.planSeconds + mergeTransfer : counting(tree);
  const serial = alone + rates.finishSeconds;

  const shards = shardSeconds.flat();
  const lambdaSeconds = serial + sum(shards);
  // Each node is looked for, which may take a listing too; then it is read from its file or its parent, and written.
  const requests = (nodes.length + shards.length) * 2 * (DOLLARS.get + DOLLARS.putOrList);
  const transitions = fannedOut ? 2 * shards.length + 3 * waves.length + 6 : 0;
  return {
    files: files.length,
    shards: shards.length,
    waves: waves.length,
    seconds: serial + sum(shardSeconds.map((wave) => ASSUMED.waveSeconds + makespan(wave))),
    lambdaDollars: lambdaSeconds * ASSUMED.memoryGb * DOLLARS.gbSecond,
    otherDollars: requests + transitions * DOLLARS.transition,
    cacheGb: ((nodes.length - 1) * rates.statisticsBytes) / 1e9,
  };
}

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Each shard goes to the first worker that is free. */
function makespan(seconds: number[]): number {
  const busyUntil = new Array<number>(ASSUMED.workers).fill(0);
  for (const shard of seconds) busyUntil[busyUntil.indexOf(Math.min(...busyUntil))] += shard;
  return Math.max(...busyUntil);
}
