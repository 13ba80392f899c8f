import type { Variant } from "../../settings.ts";
import { DistinctKeys } from "../../values/distinct-keys.ts";
import { LOW_PRIME } from "../../values/hash.ts";
import { TextFeatures } from "../../values/text-features.ts";
import {
  addToRowHash,
  CELL_COST,
  type ColumnCounter,
  type ColumnCounts,
  type LabelledRows,
} from "./column-counter.ts";
import { FeatureTally } from "./feature-tally.ts";
import { emptyProfile, observeCell } from "./profile.ts";

/** Adding and removing it leaves a multiple of 2^-24, and sums of those are the same in any order. */
const ROUNDER = 2 ** 28;

export class TextCounter implements ColumnCounter {
  readonly profile = emptyProfile();
  readonly #seed: number;
  readonly #variant: Variant;
  readonly #tally = new FeatureTally();
  readonly #text = new TextFeatures();
  readonly #tokens = this.#text.tokens;
  readonly #distinct = new DistinctKeys();
  #ids = new Int32Array(0);

  constructor(seed: number, variant: Variant) {
    this.#seed = seed;
    this.#variant = variant;
  }

  count({ batch, labels, weights, classCount, hashes, costs }: LabelledRows, position: number): void {
    const { bytes, bounds } = batch;
    const tokens = this.#tokens;
    const isAuto = this.#variant === "auto";
    this.#tally.prepare(classCount);
    for (let row = 0; row < batch.rows; row++) {
      const at = 2 * (row * batch.columns.length + position);
      if (labels[row] < 0 || bounds[at] === bounds[at + 1]) continue;
      observeCell(this.profile, bytes, bounds[at], bounds[at + 1], 1);
      if (isAuto) this.#text.read(bytes, bounds[at], bounds[at + 1]);
      else tokens.readWords(bytes, bounds[at], bounds[at + 1]);
      if (tokens.count === 0) continue;
      this.#hashTokens(hashes, row);
      costs[row] += CELL_COST + tokens.count;
      this.#tally.documents[labels[row]] += weights[row];
      if (isAuto) this.#addAmounts(labels[row], weights[row], classCount);
      else this.#addTokens(labels[row], weights[row], classCount);
    }
  }

  merge({ features }: ColumnCounts, classOf: readonly number[], classCount: number): void {
    if (features) this.#tally.merge(features, classOf, classCount);
  }

  finish(classOrder: readonly number[]): ColumnCounts {
    return { features: this.#tally.finish(classOrder) };
  }

  #hashTokens(hashes: Int32Array, row: number): void {
    const { keys, count } = this.#tokens;
    let high = 0;
    let low = 0;
    for (let at = 0; at < 2 * count; at += 2) {
      high = (Math.imul(high, LOW_PRIME) + keys[at]) | 0;
      low = (Math.imul(low, LOW_PRIME) + keys[at + 1]) | 0;
    }
    addToRowHash(hashes, row, this.#seed, high, low);
  }

  #idsFor(count: number): Int32Array {
    if (count > this.#ids.length) this.#ids = new Int32Array(2 * count);
    return this.#ids;
  }

  #addTokens(label: number, weight: number, classCount: number): void {
    const { vocabulary, grid } = this.#tally;
    const { keys } = this.#tokens;
    const once = this.#variant === "bernoulli";
    const count = once ? this.#distinct.find(keys, this.#tokens.count) : this.#tokens.count;
    const { positions } = this.#distinct;
    const ids = this.#idsFor(count);
    for (let index = 0; index < count; index++) {
      const at = 2 * (once ? positions[index] : index);
      ids[index] = vocabulary.add(keys[at], keys[at + 1]);
    }
    grid.reserve(vocabulary.table.size, classCount);
    const { cells } = grid;
    const first = label * grid.stride;
    for (let index = 0; index < count; index++) cells[first + ids[index]] += weight;
  }

  #addAmounts(label: number, weight: number, classCount: number): void {
    const { vocabulary, grid } = this.#tally;
    this.#text.extract("words");
    const { keys, amounts, count } = this.#text;
    const ids = this.#idsFor(count);
    for (let index = 0; index < count; index++) ids[index] = vocabulary.add(keys[index], 0);
    grid.reserve(vocabulary.table.size, classCount);
    const { cells } = grid;
    const first = label * grid.stride;
    for (let index = 0; index < count; index++) {
      cells[first + ids[index]] += weight * (amounts[index] + ROUNDER - ROUNDER);
    }
  }
}
