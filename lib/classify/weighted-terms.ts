import { relativeDensities } from "../bayes/bells.ts";
import { rangeCount } from "../bayes/ranges.ts";
import { type Column, GAIN_UNIT, type Term } from "./artifact.ts";
import { type Cell, USABLE } from "./cells.ts";

/** Adds a term to each class's score. False, with nothing added, when the row gives it no evidence. */
export type AddTerm = (scores: Float64Array) => boolean;

type TermOf<Type> = Extract<Term, { type: Type }>;

/** How many cells a table has along each of its columns. */
export function sizesOf({ columns, ranges }: TermOf<"cells">, all: readonly Column[]): number[] {
  return columns.map((column, axis) => {
    const { ranges: own, vocabulary } = all[column];
    return own ? rangeCount(own[ranges[axis]]) : (vocabulary?.keys.length ?? 0) / 2;
  });
}

export function cellsTerm(term: TermOf<"cells">, cells: readonly Cell[], all: readonly Column[]): AddTerm {
  const { ranges } = term;
  const gains = term.gains.map((gain) => gain * GAIN_UNIT);
  const own = term.columns.map((column) => cells[column]);
  const sizes = sizesOf(term, all);
  return (scores) => {
    let at = 0;
    for (let axis = 0; axis < own.length; axis++) {
      const id = own[axis].ids[ranges[axis]];
      if (own[axis].state !== USABLE || id < 0) return false;
      at = at * sizes[axis] + id;
    }
    at *= scores.length;
    for (let label = 0; label < scores.length; label++) scores[label] += gains[at + label];
    return true;
  };
}

export function lineTerm({ column, slopes, intercepts }: TermOf<"line">, cells: readonly Cell[]): AddTerm {
  const cell = cells[column];
  return (scores) => {
    if (cell.state !== USABLE) return false;
    for (let label = 0; label < scores.length; label++)
      scores[label] += slopes[label] * cell.standardised + intercepts[label];
    return true;
  };
}

export function bellsTerm(
  { columns, bells, less, weights }: TermOf<"bells">,
  cells: readonly Cell[],
): AddTerm {
  const own = columns.map((column) => cells[column]);
  const [first, second] = own;
  const densities = new Float64Array(weights.length);
  return (scores) => {
    if (first.state !== USABLE || second.state !== USABLE) return false;
    relativeDensities(bells, first.standardised, second.standardised, densities);
    for (let label = 0; label < scores.length; label++) scores[label] += weights[label] * densities[label];
    for (let index = 0; index < less.length; index++) {
      relativeDensities(less[index], own[index].standardised, 0, densities);
      for (let label = 0; label < scores.length; label++) scores[label] -= weights[label] * densities[label];
    }
    return true;
  };
}
