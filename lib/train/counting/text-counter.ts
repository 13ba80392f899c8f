import type { ClassCounts } from "../../bayes/class-counts.ts";
import { withRoom } from "../../room.ts";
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

const MOST_WORDS = { features: 2 ** 20, inTable: 0 };
/** Adding and removing it leaves a multiple of 2^-24, and sums of those are the same in any order. */
const ROUNDER = 2 ** 28;

export class TextCounter implements ColumnCounter {
  readonly profile = emptyProfile();
  readonly #seed: number;
  readonly #variant: Variant;
  readonly #tally = new FeatureTally(MOST_WORDS);
  readonly #text = new TextFeatures();
  readonly #tokens = this.#text.tokens;
  readonly #distinct = new DistinctKeys();
  #keys = new Int32Array(0);
  #features = new Int32Array(0);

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
      if (isAuto) this.#addAmounts(labels[row], weights[row]);
      else this.#addTokens(labels[row], weights[row]);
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

  #addTokens(label: number, weight: number): void {
    const { keys, count: all } = this.#tokens;
    const counts = this.#lookUp(keys, all, label, weight === 1);
    const features = this.#features;
    if (this.#variant !== "bernoulli")
      for (let token = 0; token < all; token++) counts.add(features[token], weight);
    else {
      const distinct = this.#distinct.find(keys, all);
      for (let index = 0; index < distinct; index++)
        counts.add(features[this.#distinct.positions[index]], weight);
    }
  }

  #addAmounts(label: number, weight: number): void {
    this.#text.extract("words");
    const { keys, amounts, count } = this.#text;
    // These keys have no low half.
    if (this.#keys.length < 2 * count) this.#keys = withRoom(this.#keys, 2 * count, 0);
    const halves = this.#keys;
    for (let index = 0; index < count; index++) halves[2 * index] = keys[index];
    const counts = this.#lookUp(halves, count, label, false);
    const features = this.#features;
    for (let index = 0; index < count; index++)
      counts.add(features[index], weight * (amounts[index] + ROUNDER - ROUNDER));
  }

  /** Puts the keys' numbers in `#features`, and makes room for them in the class's counts. */
  #lookUp(keys: Int32Array, count: number, label: number, areOnes: boolean): ClassCounts {
    const { vocabulary, counts } = this.#tally;
    if (this.#features.length < count) this.#features = withRoom(this.#features, count, 0);
    vocabulary.addAll(keys, count, this.#features);
    counts.reserve(vocabulary.table.size, label + 1);
    return counts.ofClass(label, count, areOnes);
  }
}
