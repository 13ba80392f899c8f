import type { TreeNode } from "../merge-tree.ts";

/** Either this many bytes or this many files, since each costs requests, or a mixture in proportion. */
export interface Capacity {
  bytes: number;
  files: number;
}

export interface Capacities {
  /** A run with more than this to count is handed over. */
  invocation: Capacity;
  /** What one worker is given, unless a single file is more. */
  shard: Capacity;
}

/** An invocation gets through its share even at 3 MB or 3 files a second. */
export const CAPACITIES: Capacities = {
  invocation: { bytes: 2 ** 31, files: 2_000 },
  shard: { bytes: 2 ** 29, files: 500 },
};

const COMPRESSED = /\.(gz|gzip|parquet|parq|pq|xls[xm])$/i;
const EXPANSION = 8;
/** A wave's shard numbers, and its results, each stay under a fifth of a state's 256 KiB. */
const SHARDS_A_WAVE = 5_000;

/** The work that a node still needs, where 1 fills the capacity. `counted` holds the ids of cached nodes. */
export function loadOf(node: TreeNode, counted: ReadonlySet<string>, capacity: Capacity): number {
  const request = 1 / capacity.files;
  if (counted.has(node.id)) return request;
  if ("file" in node) {
    return request + (node.bytes * (COMPRESSED.test(node.file.name) ? EXPANSION : 1)) / capacity.bytes;
  }
  return node.children.reduce((sum, child) => sum + loadOf(child, counted, capacity), 0);
}

/**
 * Cuts the merge tree into shards, in waves whose shards can run side by side: first the largest subtrees that
 * a worker can count, then each level of merges above them. The root's own merge is left to the last step.
 */
export function planWaves(tree: TreeNode, counted: ReadonlySet<string>, capacity: Capacity): TreeNode[][] {
  const levels: TreeNode[][] = [];
  /** Returns how many levels must pass before the node is cached. */
  function place(node: TreeNode): number {
    if (counted.has(node.id)) return 0;
    const divided = "children" in node && (node === tree || loadOf(node, counted, capacity) > 1);
    const level = divided ? Math.max(...node.children.map(place)) : 0;
    if (node === tree && divided) return level;
    levels[level] ??= [];
    levels[level].push(node);
    return level + 1;
  }
  place(tree);
  return levels.flatMap((level) => {
    // The largest start first, so that none is left to run alone at the end.
    level.sort((a, b) => b.bytes - a.bytes);
    return Array.from({ length: Math.ceil(level.length / SHARDS_A_WAVE) }, (_, wave) =>
      level.slice(wave * SHARDS_A_WAVE, (wave + 1) * SHARDS_A_WAVE),
    );
  });
}
