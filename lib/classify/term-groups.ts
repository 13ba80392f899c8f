import { gaussianSummer } from "../bayes/gaussian.ts";
import { type Cell, USABLE } from "./cells.ts";

/**
 * Terms of one kind, which a table has by the dozen. They are summed in one loop, class by class, since a call for
 * each would cost more than its arithmetic.
 */
export interface TermGroup {
  /** Adds the terms `from..to` to each class's score. False, with nothing added, when the row gives them no evidence. */
  add(scores: Float64Array, from: number, to: number): boolean;
}

/** A gain for each cell and class. Along each axis, the cell is the row's id at `place`. */
export interface GainTable {
  axes: { place: number; size: number }[];
  gains: Float64Array;
}

export function tableGroup(tables: readonly GainTable[], ids: Int32Array): TermGroup {
  const axes = Int32Array.from(
    tables.flatMap(({ axes }) => axes.flatMap(({ place, size }) => [place, size])),
  );
  const axisStarts = startsOf(tables.map(({ axes }) => 2 * axes.length));
  const gainStarts = startsOf(tables.map(({ gains }) => gains.length));
  const gains = joined(tables.map(({ gains }) => gains));
  const found = new Int32Array(tables.length);
  return {
    add(scores, from, to) {
      let count = 0;
      for (let table = from, axis = axisStarts[from]; table < to; table++) {
        let cell = 0;
        let signs = 0;
        for (const stop = axisStarts[table + 1]; axis < stop; axis += 2) {
          signs |= ids[axes[axis]];
          cell = (Math.imul(cell, axes[axis + 1]) + ids[axes[axis]]) | 0;
        }
        found[count] = gainStarts[table] + Math.imul(cell, scores.length);
        count += ~signs >>> 31;
      }
      for (let label = 0; label < scores.length; label++) {
        let score = 0;
        for (let index = 0; index < count; index++) score += gains[found[index] + label];
        scores[label] += score;
      }
      return count > 0;
    },
  };
}

/** The numbers of a row that some terms can use, each with the number of its term. */
class Present {
  readonly terms: Int32Array;
  readonly values: Float64Array;
  readonly #cells: readonly Cell[];
  readonly #standardised: boolean;

  constructor(cells: readonly Cell[], standardised: boolean) {
    this.terms = new Int32Array(cells.length);
    this.values = new Float64Array(cells.length);
    this.#cells = cells;
    this.#standardised = standardised;
  }

  gather(from: number, to: number): number {
    let count = 0;
    for (let term = from; term < to; term++) {
      const cell = this.#cells[term];
      if (cell.state !== USABLE) continue;
      this.terms[count] = term;
      this.values[count++] = this.#standardised ? cell.standardised : cell.number;
    }
    return count;
  }
}

export function lineGroup(
  lines: readonly { slopes: Float64Array; intercepts: Float64Array }[],
  cells: readonly Cell[],
): TermGroup {
  const slopes = joined(lines.map(({ slopes }) => slopes));
  const intercepts = joined(lines.map(({ intercepts }) => intercepts));
  const present = new Present(cells, true);
  const { terms, values } = present;
  return {
    add(scores, from, to) {
      const count = present.gather(from, to);
      for (let label = 0; label < scores.length; label++) {
        let score = 0;
        for (let index = 0; index < count; index++) {
          const at = Math.imul(terms[index], scores.length) + label;
          score += slopes[at] * values[index] + intercepts[at];
        }
        scores[label] += score;
      }
      return count > 0;
    },
  };
}

export function gaussianGroup(
  normals: readonly { means: Float64Array; variances: Float64Array }[],
  cells: readonly Cell[],
): TermGroup {
  const addDensities = gaussianSummer({
    means: joined(normals.map(({ means }) => means)),
    variances: joined(normals.map(({ variances }) => variances)),
  });
  const present = new Present(cells, false);
  return {
    add(scores, from, to) {
      const count = present.gather(from, to);
      addDensities(present.terms, present.values, count, scores);
      return count > 0;
    },
  };
}

function startsOf(lengths: readonly number[]): Int32Array {
  const starts = new Int32Array(lengths.length + 1);
  for (let part = 0; part < lengths.length; part++) starts[part + 1] = starts[part] + lengths[part];
  return starts;
}

function joined(parts: readonly Float64Array[]): Float64Array {
  const starts = startsOf(parts.map(({ length }) => length));
  const whole = new Float64Array(starts[parts.length]);
  for (const [index, part] of parts.entries()) whole.set(part, starts[index]);
  return whole;
}
