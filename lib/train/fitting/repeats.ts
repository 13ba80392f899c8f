import { sum } from "../../bayes/posterior.ts";
import { featureTotals } from "../../bayes/sparse-counts.ts";
import { distinctIn } from "../counting/profile.ts";
import type { DataColumn } from "./data-column.ts";

export interface DistinctRows {
  /** Equal for rows with equal cells, whatever their labels. */
  ids: Float64Array;
  copies: Float64Array;
  /** Of all a row's copies together. */
  weights: Float64Array;
}

export interface Repeats {
  /** For each distinct row, the separate observations behind it. */
  times: Float64Array;
  /** False when every repeat is an observation of its own. */
  hasCopies: boolean;
}

const FEWEST_DISTINCT_ROWS = 20;
/** Two or three columns may be a code and its name, whose rows repeat for real; exports repeat them less. */
const MOST_EXPORTS_OF_FEW_COLUMNS = 10;
const PLENTY = 200;

/**
 * Tells rows that were exported again, which count once and are held out together, from rows that happened
 * again, which are evidence.
 */
export function repeatsOf({ ids, copies, weights }: DistinctRows, columns: readonly DataColumn[]): Repeats {
  // Whole weights may well be the counts of a summed-up table.
  const counted = weights.every((weight, row) => Number.isInteger(weight) && weight >= copies[row]);
  const all = counted ? weights : copies;
  if (!exportsCanExplain(ids, all, columns)) return { times: all, hasCopies: false };
  // Exports repeat most rows about equally often. A row far beyond that, such as a heartbeat, really recurs.
  const usual = copies.slice().sort()[Math.floor(0.9 * (copies.length - 1))];
  const exported = copies.filter((count) => count <= 2 * usual + 1);
  const exports = sum(exported) / exported.length;
  return {
    times: copies.map((count) => (count <= 2 * usual + 1 ? 1 : Math.round(count / exports))),
    hasCopies: true,
  };
}

/** Chance repeats rows that have little to tell them apart, and then it also gives equal rows different labels. */
function exportsCanExplain(ids: Float64Array, times: Float64Array, columns: readonly DataColumn[]): boolean {
  const total = sum(times);
  if (total === ids.length) return true;
  if (ids.length < FEWEST_DISTINCT_ROWS) return false;
  const sorted = ids.slice().sort();
  const disputed = new Set(sorted.filter((id, index) => id === sorted[index - 1]));
  const inDispute = ids.filter((id) => disputed.has(id)).length / ids.length;
  if (columns.some(({ kind }) => kind === "text")) return inDispute < 0.25;
  if (inDispute > 0.05) return false;

  const measurements = columns.filter(
    ({ profile }) => distinctIn(profile.numberSketch) > 0.5 * Math.min(ids.length, 100),
  );
  const isRich = columns.length > 3 || measurements.length > 1;
  if (!isRich && total > MOST_EXPORTS_OF_FEW_COLUMNS * ids.length) return false;
  const chanceOfATie = columns.reduce((chance, column) => chance * chanceOfEqualCells(column), 1);
  // With many rows and no dispute, the label follows from the row and nothing is lost either way.
  return chanceOfATie * ids.length < 0.2 || (columns.length >= 3 && inDispute === 0 && ids.length >= PLENTY);
}

function chanceOfEqualCells(column: DataColumn): number {
  if (column.kind === "number") return 1 / Math.max(distinctIn(column.profile.numberSketch), 1);
  const totals = featureTotals(column.features.table);
  return sum(totals.map((count) => count * count)) / sum(totals) ** 2;
}
