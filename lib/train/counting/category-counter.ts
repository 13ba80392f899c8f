import { categoryKey } from "../../values/category.ts";
import { hashText } from "../../values/hash.ts";
import { decodeText } from "../../values/row-batch.ts";
import { Spellings } from "../../values/spellings.ts";
import {
  addToRowHash,
  CELL_COST,
  type ColumnCounter,
  type ColumnCounts,
  type LabelledRows,
} from "./column-counter.ts";
import { FeatureTally } from "./feature-tally.ts";
import { emptyProfile, observeCell } from "./profile.ts";

const MOST_CATEGORIES = 2 ** 17;
const REMEMBERED_SPELLINGS = 2 ** 16;

/** What is kept for each spelling, side by side in one array. */
const [FEATURE, HIGH, LOW, TIMES, FIELDS] = [0, 1, 2, 3, 4];

export class CategoryCounter implements ColumnCounter {
  readonly profile = emptyProfile();
  readonly #seed: number;
  readonly #tally = new FeatureTally(MOST_CATEGORIES);
  readonly #spellings = new Spellings();
  #known = new Int32Array(8 * FIELDS);

  constructor(seed: number) {
    this.#seed = seed;
  }

  count({ batch, labels, weights, classCount, hashes, costs }: LabelledRows, position: number): void {
    const { bytes, bounds } = batch;
    const tally = this.#tally;
    const spellings = this.#spellings;
    const seed = this.#seed;
    if (tally.prepare(classCount) || spellings.size > REMEMBERED_SPELLINGS) spellings.clear();
    const { documents } = tally;
    const step = 2 * batch.columns.length;
    /** A spelling's entry and one of its cells, for each spelling in this batch. */
    const met: number[] = [];
    let known = this.#known;
    let { cells, stride } = tally.grid;
    let learned = spellings.size;
    for (let row = 0, at = 2 * position; row < batch.rows; row++, at += step) {
      const label = labels[row];
      if (label < 0) continue;
      const spelling = spellings.numberOf(bytes, bounds[at], bounds[at + 1]);
      const entry = FIELDS * spelling;
      if (spelling === learned) {
        learned++;
        known = this.#learn(entry, decodeText(bytes, bounds[at], bounds[at + 1]), classCount);
        ({ cells, stride } = tally.grid);
      }
      if (known[entry + TIMES]++ === 0) met.push(entry, at);
      const feature = known[entry + FEATURE];
      if (feature < 0) continue;
      cells[label * stride + feature] += weights[row];
      documents[label] += weights[row];
      addToRowHash(hashes, row, seed, known[entry + HIGH], known[entry + LOW]);
      costs[row] += CELL_COST;
    }
    for (let index = 0; index < met.length; index += 2) {
      const at = met[index + 1];
      observeCell(this.profile, bytes, bounds[at], bounds[at + 1], known[met[index] + TIMES]);
      known[met[index] + TIMES] = 0;
    }
  }

  merge({ features }: ColumnCounts, classOf: readonly number[], classCount: number): void {
    if (features) this.#tally.merge(features, classOf, classCount);
    this.#spellings.clear();
  }

  finish(classOrder: readonly number[]): ColumnCounts {
    return { features: this.#tally.finish(classOrder) };
  }

  #learn(entry: number, text: string, classCount: number): Int32Array<ArrayBuffer> {
    if (entry === this.#known.length) {
      const larger = new Int32Array(2 * entry);
      larger.set(this.#known);
      this.#known = larger;
    }
    const { vocabulary, grid } = this.#tally;
    const key = categoryKey(text);
    const [high, low] = hashText(key);
    this.#known[entry + FEATURE] = key === "" ? -1 : vocabulary.add(high, low);
    this.#known[entry + HIGH] = high;
    this.#known[entry + LOW] = low;
    grid.reserve(vocabulary.table.size, classCount);
    return this.#known;
  }
}
