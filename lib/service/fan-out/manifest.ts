import type { Problem } from "../../errors.ts";
import type { Settings } from "../../settings.ts";
import { PreconditionFailed, type Store } from "../../store/store.ts";
import type { Plan } from "../../train/plan.ts";
import type { Dataset } from "../folder.ts";
import { runsPrefix } from "../keys.ts";
import type { Run } from "../lease.ts";
import type { TreeNode } from "../merge-tree.ts";
import { readState } from "../state.ts";

/** One pass over the dataset. A run needs another when the label or a kind was guessed wrongly. */
export interface Round {
  dataset: Dataset;
  plan?: Plan;
  guess?: Plan;
  /** The ids of the nodes that need no work. */
  counted: string[];
}

/** All that a worker reads of the manifest. */
export interface Shard extends Pick<Round, "plan" | "guess"> {
  settings: Settings;
  node: TreeNode;
}

/** Why a step ended the run, the most telling first. A Distributed Map does not pass its children's errors on. */
const STOPS = ["bad-data", "restart", "fault"] as const;
export interface Stop {
  kind: (typeof STOPS)[number];
  problem?: Problem;
}

/** What a run's steps pass each other through the bucket: it may be large, and it holds users' text. */
export class Manifest {
  readonly #store: Store;
  readonly #prefix: string;

  constructor(store: Store, { model, id }: Run) {
    this.#store = store;
    this.#prefix = `${runsPrefix(model)}${id}/`;
  }

  readRound = (round: number) => this.#read<Round>(`round-${round}`);
  writeRound = (round: number, content: Round) => this.#write(`round-${round}`, content);
  readShard = (round: number, shard: number) => this.#read<Shard>(`shard-${round}-${shard}`);
  writeShard = (round: number, shard: number, content: Shard) =>
    this.#write(`shard-${round}-${shard}`, content);
  writeStop = (stop: Stop) => this.#write(`stop-${stop.kind}`, stop);

  async readStop(): Promise<Stop | undefined> {
    const keys = (await this.#store.list(`${this.#prefix}stop-`)).map(({ key }) => key);
    const kind = STOPS.find((kind) => keys.includes(this.#keyOf(`stop-${kind}`)));
    return kind && this.#read<Stop>(`stop-${kind}`);
  }

  #keyOf(name: string): string {
    return `${this.#prefix}${name}.json`;
  }

  /** A part that is gone calls for a new run, as a file that is gone does. */
  async #read<Content>(name: string): Promise<Content> {
    const stored = await this.#store.get(this.#keyOf(name));
    if (!stored) throw new PreconditionFailed(this.#keyOf(name));
    return JSON.parse(new TextDecoder().decode(stored.bytes));
  }

  async #write(name: string, content: object): Promise<void> {
    await this.#store.put(this.#keyOf(name), JSON.stringify({ format: 1, ...content }));
  }
}

/** Deletes every manifest but that of a run in the workflow. The listing comes first, as the lease does in writing. */
export async function sweepManifests(store: Store, model: string): Promise<void> {
  const listed = await store.list(runsPrefix(model));
  if (listed.length === 0) return;
  const { lease } = await readState(store, model);
  const inUse = (key: string) => lease?.handedOver && key.startsWith(`${runsPrefix(model)}${lease.run}/`);
  const dead = listed.map(({ key }) => key).filter((key) => !inUse(key));
  if (dead.length > 0) await store.delete(dead);
}
