import { featureTotals } from "../../bayes/sparse-counts.ts";
import type { Column } from "../../classify/artifact.ts";
import { Cell, USABLE } from "../../classify/cells.ts";
import type { Kind } from "../../classify/description.ts";
import type { Variant } from "../../settings.ts";
import { isUsableNumber } from "../../values/magnitude.ts";
import { parseNumber } from "../../values/number.ts";
import type { RowBatch } from "../../values/row-batch.ts";
import type { ColumnCounts, FeatureCounts, NumberCounts } from "../counting/column-counter.ts";
import { counterFor } from "../counting/counters.ts";
import type { Profile } from "../counting/profile.ts";

/** Features whose spelling an artifact keeps, for `inspect`. */
const NAMED_FEATURES = 200;

/** A column that can be learned from: its counts over all rows, and its cells in the sample. */
export class DataColumn {
  readonly key: string;
  readonly name: string;
  readonly kind: Kind;
  readonly profile: Profile;
  readonly counts: ColumnCounts;
  readonly batch: RowBatch;
  readonly position: number;
  #numbers?: Float64Array;
  #categories?: Int32Array;

  constructor(
    column: Pick<DataColumn, "key" | "name" | "kind" | "profile" | "counts" | "batch" | "position">,
  ) {
    this.key = column.key;
    this.name = column.name;
    this.kind = column.kind;
    this.profile = column.profile;
    this.counts = column.counts;
    this.batch = column.batch;
    this.position = column.position;
  }

  get moments(): NumberCounts {
    return this.counts.numbers as NumberCounts;
  }

  get features(): FeatureCounts {
    return this.counts.features as FeatureCounts;
  }

  /** Where a sampled row's cell is in the batch's bounds. */
  at(row: number): number {
    return 2 * (row * this.batch.columns.length + this.position);
  }

  /** For each sampled row; NaN where there is none. */
  get numbers(): Float64Array {
    if (this.#numbers) return this.#numbers;
    const { bytes, bounds, rows } = this.batch;
    const numbers = new Float64Array(rows);
    for (let row = 0; row < rows; row++) {
      const value = parseNumber(bytes, bounds[this.at(row)], bounds[this.at(row) + 1]) + 0;
      numbers[row] = isUsableNumber(value) ? value : Number.NaN;
    }
    this.#numbers = numbers;
    return numbers;
  }

  /** Each sampled row's feature; -1 where there is none. */
  get categories(): Int32Array {
    if (this.#categories) return this.#categories;
    const categories = new Int32Array(this.batch.rows);
    const cell = new Cell({ name: this.name, kind: "category", vocabulary: this.features.vocabulary });
    for (let row = 0; row < categories.length; row++)
      categories[row] = this.read(cell, row) ? cell.ids[0] : -1;
    this.#categories = categories;
    return categories;
  }

  /** True when the cell holds something that its model can use. */
  read(cell: Cell, row: number): boolean {
    const { bytes, bounds } = this.batch;
    cell.read(bytes, bounds[this.at(row)], bounds[this.at(row) + 1]);
    return cell.state === USABLE;
  }

  /** Counts sampled rows afresh; a label of -1 passes a row over. */
  countSample(
    labels: Int32Array,
    weights: Float64Array,
    classCount: number,
    variant: Variant,
    hashes?: Int32Array,
  ) {
    const { batch } = this;
    const counter = counterFor(this.key, this.kind, variant);
    const scratch = { hashes: hashes ?? new Int32Array(2 * batch.rows), costs: new Int32Array(batch.rows) };
    counter.count({ batch, file: "", labels, weights, classCount, ...scratch }, this.position);
    return counter.finish(Array.from({ length: classCount }, (_, label) => label));
  }

  /** The commonest features that the sample can spell, in that order. */
  commonNames(column: Column, { table }: FeatureCounts = this.features): [number, string][] {
    return this.spell(column, largest(featureTotals(table), NAMED_FEATURES));
  }

  /** The features that occur in the sample, with their first spelling there. */
  spell(column: Column, ids: readonly number[]): [number, string][] {
    const names = new Map<number, string>();
    const wanted = new Set(ids);
    const cell = new Cell(column);
    for (let row = 0; row < this.batch.rows && wanted.size > 0; row++) {
      if (!this.read(cell, row)) continue;
      for (let index = 0; index < cell.count; index++) {
        if (wanted.delete(cell.ids[index])) names.set(cell.ids[index], cell.featureName(index).slice(0, 80));
      }
    }
    return ids.flatMap((id) => (names.has(id) ? [[id, names.get(id)] as [number, string]] : []));
  }
}

/** The positions of the `most` largest values above zero, the largest first. */
export function largest(values: Float64Array | Float32Array, most: number): number[] {
  const kept: number[] = [];
  let bar = 0;
  const prune = () => {
    kept.sort((a, b) => values[b] - values[a] || a - b).splice(most);
    if (kept.length === most) bar = values[kept[most - 1]];
  };
  for (let position = 0; position < values.length; position++) {
    if (values[position] > bar && kept.push(position) > 4 * most) prune();
  }
  prune();
  return kept;
}
