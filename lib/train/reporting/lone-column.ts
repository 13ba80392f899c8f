import { sum } from "../../bayes/posterior.ts";
import type { DataColumn } from "../fitting/data-column.ts";
import { type Dataset, standingFor } from "../fitting/dataset.ts";

/** In fewer rows the groups below are too coarse, and a fit is quick anyway. */
const FEWEST_ROWS = 2000;
/** Numbers that seldom recur are grouped with their neighbours, so many at least. */
const NEIGHBOURS = 8;

/**
 * True when a number or category alone cannot even halve the errors of guessing, though each of its values is
 * answered with hindsight. It spares a fit for a column that is nowhere near to giving the label away.
 */
export function isPlainlyWeak(column: DataColumn, { sample, classWeights }: Dataset): boolean {
  if (column.kind === "text") return false;
  const { labels } = sample;
  const all = labels.map((_, row) => row);
  const weights = standingFor(all, labels, sample.weights, classWeights);
  const isNumber = column.kind === "number";
  const values = isNumber ? column.numbers : column.categories;
  const rows = all
    .filter((row) => (isNumber ? !Number.isNaN(values[row]) : values[row] >= 0))
    .sort((a, b) => values[a] - values[b]);
  if (rows.length < FEWEST_ROWS) return false;
  const isLastOfValue = (at: number) => values[rows[at]] !== values[rows[at + 1]];
  const recurs = rows.filter((_, at) => isLastOfValue(at)).length <= 0.75 * rows.length;
  const sizes = new Int32Array(classWeights.length);
  for (const row of rows) sizes[labels[row]]++;
  // A small class would get lost among its neighbours.
  const fewest = isNumber && !recurs && sizes.every((size) => size >= 4 * NEIGHBOURS) ? NEIGHBOURS : 1;

  const inGroup = new Float64Array(classWeights.length);
  let right = 0;
  for (let at = 0, first = 0, most = 0; at < rows.length; at++) {
    const label = labels[rows[at]];
    inGroup[label] += weights[rows[at]];
    most = Math.max(most, inGroup[label]);
    if (at + 1 < rows.length && (at + 1 - first < fewest || !isLastOfValue(at))) continue;
    right += most;
    for (most = 0; first <= at; first++) inGroup[labels[rows[first]]] = 0;
  }
  const wrong = 1 - right / rows.reduce((total, row) => total + weights[row], 0);
  return wrong > 0.5 * (1 - Math.max(...classWeights) / sum(classWeights));
}
