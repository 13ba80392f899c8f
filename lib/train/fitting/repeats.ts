import { sum } from "../../bayes/posterior.ts";
import { featureTotals } from "../../bayes/sparse-counts.ts";
import { distinctIn } from "../counting/profile.ts";
import type { DataColumn } from "./data-column.ts";

export interface DistinctRows {
  /** Equal for rows with equal cells, whatever their labels. */
  ids: ArrayLike<number>;
  copies: ArrayLike<number>;
}

const FEWEST_DISTINCT_ROWS = 20;
/** Exports repeat a row this often at most, unless there are plenty of rows that chance could not repeat. */
const MOST_EXPORTS = 10;
const PLENTY = 200;

/**
 * Whether equal rows are one observation exported again, to be held out together, or separate observations,
 * as in a table with few possible rows. Chance repeats rows when they have little to tell them apart, and
 * then it also gives equal rows different labels.
 */
export function repeatsAreCopies({ ids, copies }: DistinctRows, columns: readonly DataColumn[]): boolean {
  const total = sum(copies);
  if (total === ids.length) return true;
  if (ids.length < FEWEST_DISTINCT_ROWS) return false;
  const sorted = Float64Array.from(ids).sort();
  const disputed = new Set(sorted.filter((id, index) => id === sorted[index - 1]));
  let inDispute = 0;
  for (let row = 0; row < ids.length; row++) if (disputed.has(ids[row])) inDispute += copies[row];
  const hasText = columns.some(({ kind }) => kind === "text");
  if (inDispute > (hasText ? 0.25 : 0.05) * total) return false;

  if (total > MOST_EXPORTS * ids.length) {
    const isRich =
      hasText || columns.filter(({ profile }) => distinctIn(profile.numberSketch) > 50).length > 1;
    return isRich && ids.length >= PLENTY;
  }
  const chanceOfATie = columns.reduce((chance, column) => chance * chanceOfEqualCells(column), 1);
  // With three columns or more and no dispute, the label follows from the row and nothing is lost either way.
  return chanceOfATie * ids.length < 0.2 || (columns.length >= 3 && inDispute === 0 && ids.length >= PLENTY);
}

function chanceOfEqualCells(column: DataColumn): number {
  if (column.kind === "text") return 0;
  if (column.kind === "number") return 1 / Math.max(distinctIn(column.profile.numberSketch), 1);
  const totals = featureTotals(column.features.table);
  return sum(totals.map((count) => count * count)) / sum(totals) ** 2;
}
