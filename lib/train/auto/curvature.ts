import { addRows, addScaled, ROWS_AT_ONCE } from "./matrix-loops.ts";
import type { ScoreMatrix } from "./score-matrix.ts";

/** Classes less likely than this do not move the curvature. */
const NEGLIGIBLE = 1e-3;
/** A part of the rows, with about so many scores, shows the curvature well enough. */
const SAMPLED_SCORES = 1e6;

/** How the log-loss curves: along each weight alone and, since a text's scores are nearly alike, across each text's. */
export class Curvature {
  readonly ofBiases: Float64Array;
  /** By slot. */
  readonly ofShared: Float64Array;
  /** At `label * width + slot`. */
  readonly ofOwn: Float64Array;
  /** Each holds only what is below its diagonal. */
  readonly blocks: { slot: number; size: number; sums: Float64Array }[];
  readonly #matrix: ScoreMatrix;
  readonly #means: Float64Array;
  /** Weighted gaps between a class's scores and their means, which wait until there are enough to add at once. */
  readonly #gaps: Float32Array;
  #waiting = 0;

  constructor(matrix: ScoreMatrix, probabilities: Float64Array, rowWeights: Float64Array) {
    const { classCount, width, views } = matrix;
    this.ofBiases = new Float64Array(classCount);
    this.ofShared = new Float64Array(width);
    this.ofOwn = new Float64Array(classCount * width);
    this.blocks = views
      .filter(({ view }) => view.width > 1)
      .map(({ view, slot }) => ({ slot, size: view.width, sums: new Float64Array(view.width ** 2) }));
    this.#matrix = matrix;
    this.#means = new Float64Array(width);
    this.#gaps = new Float32Array(ROWS_AT_ONCE * width);

    const step = Math.ceil((probabilities.length * width) / SAMPLED_SCORES);
    for (let row = 0; row < rowWeights.length; row++) {
      this.#addBiases(probabilities, row * classCount, rowWeights[row]);
      if (row % step === 0) this.#addRow(probabilities, row * classCount, step * rowWeights[row]);
    }
    this.#gaps.fill(0, this.#waiting * width);
    this.#addProducts();
  }

  #addBiases(probabilities: Float64Array, first: number, weight: number): void {
    for (let label = 0; label < this.ofBiases.length; label++) {
      const probability = probabilities[first + label];
      if (probability > NEGLIGIBLE) this.ofBiases[label] += weight * probability * (1 - probability);
    }
  }

  #addRow(probabilities: Float64Array, first: number, weight: number): void {
    const { classCount, width, stride, values } = this.#matrix;
    let likely = 0;
    for (let at = first; at < first + classCount; at++)
      if (probabilities[at] > NEGLIGIBLE) likely += probabilities[at];
    this.#means.fill(0);
    for (let at = first; at < first + classCount; at++) {
      if (probabilities[at] > NEGLIGIBLE)
        addScaled(this.#means, 0, values, at * stride, width, probabilities[at] / likely);
    }
    for (let label = 0; label < classCount; label++) {
      const probability = probabilities[first + label];
      if (probability <= NEGLIGIBLE || probability === likely) continue;
      this.#addClass((first + label) * stride, label, weight * probability, 1 - probability);
      if (++this.#waiting === ROWS_AT_ONCE) this.#addProducts();
    }
  }

  #addClass(from: number, label: number, weight: number, doubt: number): void {
    const { width, values } = this.#matrix;
    const { ofShared, ofOwn } = this;
    const means = this.#means;
    const gaps = this.#gaps;
    const root = Math.sqrt(weight);
    for (let slot = 0, gapAt = this.#waiting * width, ownAt = label * width; slot < width; slot++) {
      const value = values[from + slot];
      const gap = Math.fround(root * (value - means[slot]));
      gaps[gapAt + slot] = gap;
      ofShared[slot] += gap * gap;
      ofOwn[ownAt + slot] += weight * doubt * value * value;
    }
  }

  #addProducts(): void {
    const gaps = this.#gaps;
    for (const { slot, size, sums } of this.blocks) {
      for (let lane = 0; lane < ROWS_AT_ONCE; lane++) starts[lane] = lane * this.#matrix.width + slot;
      for (let row = 1; row < size; row++) {
        for (let lane = 0; lane < ROWS_AT_ONCE; lane++) times[lane] = gaps[starts[lane] + row];
        addRows(gaps, starts, times, sums, row * size, row);
      }
    }
    this.#waiting = 0;
  }
}

const starts = new Int32Array(ROWS_AT_ONCE);
const times = new Float64Array(ROWS_AT_ONCE);
