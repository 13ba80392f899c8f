import { toProbabilities } from "../bayes/posterior.ts";
import { columnKey } from "../values/fold.ts";
import type { RowBatch } from "../values/row-batch.ts";
import type { Model } from "./artifact.ts";
import { Cell, idCount, UNUSABLE, USABLE } from "./cells.ts";
import { type Scorer, scorersOf } from "./terms.ts";

/** How a batch's columns line up with the model's. */
export interface Binding {
  /** For each of the model's columns, its position in the batch, or -1. */
  positions: Int32Array;
  /** The batch's columns that are neither the model's nor its label. */
  unknown: number[];
  /** One for each of the batch's columns that the model reads as a number, if it reads any so. */
  takesNumbers?: Uint8Array;
}

/** Scores one row at a time; its cells and scores describe the row scored last. */
export class RowScorer {
  readonly model: Model;
  readonly cells: Cell[];
  readonly scorers: Scorer[];
  readonly logPriors: Float64Array;
  /** The log priors and the bias: where the scores of a row with evidence start. */
  readonly base: Float64Array;
  readonly scores: Float64Array;
  readonly #columnByKey: Map<string, number>;
  readonly #sums: Scorer["add"][];
  readonly #countCells: Cell[];
  #bound: readonly string[] = [];
  #binding: Binding;

  constructor(model: Model) {
    this.model = model;
    const firstIds = [0];
    for (const column of model.columns) firstIds.push(firstIds[firstIds.length - 1] + idCount(column));
    const ids = new Int32Array(firstIds[model.columns.length]);
    this.cells = model.columns.map(
      (column, index) => new Cell(column, ids.subarray(firstIds[index], firstIds[index + 1])),
    );
    const { scorers, sums } = scorersOf(model, { cells: this.cells, ids, firstIds });
    this.scorers = scorers;
    this.#sums = sums;
    this.logPriors = model.priors.map(Math.log);
    this.base = this.logPriors.map((logPrior, label) => logPrior + (model.bias?.[label] ?? 0));
    this.scores = new Float64Array(model.classes.length);
    this.#columnByKey = new Map(model.columns.map(({ name }, index) => [columnKey(name), index]));
    this.#countCells = model.terms.flatMap((term) =>
      term.type === "amounts" ? term.columns.map((column) => this.cells[column]) : [],
    );
    this.#binding = this.#match([]);
  }

  reads(column: string): boolean {
    return this.#columnByKey.has(columnKey(column));
  }

  bind(columns: readonly string[]): Binding {
    const bound = this.#bound;
    if (columns === bound) return this.#binding;
    if (columns.length !== bound.length || columns.some((name, position) => name !== bound[position])) {
      this.#binding = this.#match(columns);
    }
    this.#bound = columns;
    return this.#binding;
  }

  /** Writes the row's probabilities from `offset` on. False when, for want of evidence, they are the priors. */
  score(batch: RowBatch, row: number, { positions }: Binding, into: Float64Array, offset: number): boolean {
    const { bytes, bounds, numbers } = batch;
    const { cells, scores } = this;
    const sums = this.#sums;
    const first = 2 * row * batch.columns.length;
    for (let column = 0; column < cells.length; column++) {
      const at = first + 2 * positions[column];
      if (at < first) cells[column].read(bytes, 0, 0);
      else if (numbers && !Number.isNaN(numbers[at >> 1])) cells[column].setNumber(numbers[at >> 1]);
      else cells[column].read(bytes, bounds[at], bounds[at + 1]);
    }
    for (const cell of this.#countCells) if (cell.state === USABLE && cell.number < 0) cell.state = UNUSABLE;

    for (let label = 0; label < scores.length; label++) scores[label] = this.base[label];
    let informed = false;
    for (let sum = 0; sum < sums.length; sum++) if (sums[sum](scores)) informed = true;
    if (informed && toProbabilities(scores, into, offset)) return true;
    if (!informed) scores.set(this.logPriors);
    into.set(this.model.priors, offset);
    return false;
  }

  #match(columns: readonly string[]): Binding {
    const positions = new Int32Array(this.cells.length).fill(-1);
    const unknown: number[] = [];
    const takesNumbers = new Uint8Array(columns.length);
    const labelKey = columnKey(this.model.label);
    columns.forEach((name, position) => {
      const key = columnKey(name);
      const column = this.#columnByKey.get(key);
      if (column !== undefined) positions[column] = position;
      else if (key !== labelKey) unknown.push(position);
      takesNumbers[position] = Number(column !== undefined && this.model.columns[column].kind === "number");
    });
    return { positions, unknown, takesNumbers: takesNumbers.includes(1) ? takesNumbers : undefined };
  }
}
