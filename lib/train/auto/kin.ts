import { distinctIn } from "../counting/profile.ts";
import type { DataColumn } from "../fitting/data-column.ts";

/** A column links rows when its values are nearly their own: it has one for every so many rows at most. */
const MOST_ROWS_A_VALUE = 40;
const FEWEST_VALUES = 20;
const MOST_LINKS = 4;
const SHORTEST_TELLING_TEXT = 16;
/** Below this share of rows, kin are a coincidence, or too few to matter. */
const NOTABLE_SHARE = 0.1;

/**
 * Finds rows that are one record exported again with a cell or two changed, such as its age in days: those of
 * one class that share an identifier or a text, and nearly all else. Gives each row the position of its first
 * kin, or nothing when there are next to none. `rows` are in the order of their classes.
 */
export function findKin(
  rows: Int32Array,
  labels: Int32Array,
  columns: readonly DataColumn[],
  identifiers: readonly DataColumn[],
  sampledShare: number,
): Int32Array | undefined {
  if (columns.length < 2) return undefined;
  const mayDiffer = Math.max(Math.floor(columns.length / 5), 1);
  const texts = columns.filter(
    ({ kind, profile }) => kind === "text" && distinctIn(profile.otherSketch) >= FEWEST_VALUES,
  );
  for (const link of [...identifiers, ...texts].slice(0, MOST_LINKS)) {
    const { cellNumbers } = link;
    const firsts = new Int32Array(rows.length).map((_, index) => index);
    const firstOfValue = new Int32Array(link.batch.rows).fill(-1);
    let [values, kin, strangers] = [0, 0, 0];
    rows.forEach((row, index) => {
      const value = cellNumbers[row];
      if (value < 0 || (link.kind === "text" && link.lengthAt(row) < SHORTEST_TELLING_TEXT)) return;
      const first = firstOfValue[value];
      if (first < 0 || labels[rows[first]] !== labels[row]) {
        firstOfValue[value] = index;
        values++;
        return;
      }
      const differences = columns.reduce(
        (count, column) => count + Number(!column.sameCells(row, rows[first])),
        0,
      );
      if (differences > mayDiffer) strangers++;
      else {
        firsts[index] = first;
        kin++;
      }
    });
    const links = values >= FEWEST_VALUES && values * MOST_ROWS_A_VALUE >= rows.length && kin > strangers;
    if (links && kin >= Math.max(NOTABLE_SHARE * sampledShare * rows.length, 5)) return firsts;
  }
  return undefined;
}
