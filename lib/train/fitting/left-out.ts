import { overallMoments } from "../../bayes/gaussian.ts";
import { featureCount } from "../../bayes/sparse-counts.ts";
import { Spellings } from "../../values/spellings.ts";
import { holdsNumbers } from "../counting/kinds.ts";
import { distinctIn } from "../counting/profile.ts";
import type { Sample } from "../counting/sample.ts";
import { ROWS_TO_JUDGE_BY } from "./checks.ts";
import type { DataColumn } from "./data-column.ts";

export const IDENTIFIER = "it identifies rows";
export const DATES = "it holds dates or times, which do not come again";

const ROW_NUMBER_NAME =
  /^(?:_?id|[ug]uid|index|idx|row ?(?:id|no|num|number|names?)?|#|no\.?|unnamed.*|column 1|__index_level_0__)$/i;
const IDENTIFIER_NAME = /(?:^|[\s_.-])(?:id|ID|Id|[ug]uid|[UG]UID)$|[a-z](?:Id|ID)$|^(?:id|ID)[\s_]/;
const TIME_NAME = /time|date|epoch|(?:^|[\s_])(?:ts|at|on)$|[a-z]At$|^(?:created|updated|modified)$/i;
/** 1990 to 2100, as seconds or milliseconds since 1970, or written as YYYYMMDD. */
const TIME_RANGES = [
  [6.3e8, 4.1e9],
  [6.3e11, 4.1e12],
  [19_000_101, 21_001_231],
];

/** Why a column whose kind was inferred is no use, if so. `alone`: there is no other to learn from. */
export function whyLeftOut(column: DataColumn, sample: Sample, alone: boolean): string | undefined {
  const { kind, profile, variant } = column;
  const filled =
    kind === "number" ? overallMoments(column.moments).weight : featureCount(column.features.table);
  if (filled === 0) return "it is empty";
  if (kind === "text") return undefined;
  // A count that never varies still has its place in these models' arithmetic.
  const isCount = kind === "number" && variant !== "auto" && variant !== "gaussian";
  const constant = kind === "number" ? overallMoments(column.moments).variance === 0 : filled === 1;
  if (constant) return isCount ? undefined : "it never varies";
  if (!holdsNumbers(profile)) return isDistinctCode(column, sample, alone) ? IDENTIFIER : undefined;
  if (alone) return undefined;
  if (TIME_NAME.test(column.name) && holdsTimes(column)) return DATES;
  return isSerialNumber(column, sample) ? IDENTIFIER : undefined;
}

/** The share of a column's values that must differ for it to be an identifier, going by its name. */
function distinctShareByName(name: string): number | undefined {
  // Exports that overlap repeat their identifiers, and each numbers its rows from the start.
  if (ROW_NUMBER_NAME.test(name)) return 0.1;
  return IDENTIFIER_NAME.test(name) ? 0.5 : undefined;
}

function isDistinctCode(column: DataColumn, sample: Sample, alone: boolean): boolean {
  const { table, vocabulary } = column.features;
  if (featureCount(table) < 0.95 * ROWS_TO_JUDGE_BY) return false;
  const { bytes, bounds, rows } = column.batch;
  const spellings = new Spellings();
  let filled = 0;
  let copies = 0;
  for (let row = 0; row < rows; row++) {
    const at = column.at(row);
    if (bounds[at] === bounds[at + 1]) continue;
    spellings.numberOf(bytes, bounds[at], bounds[at + 1]);
    filled++;
    copies += sample.copies[row];
  }
  const byName = alone ? undefined : distinctShareByName(column.name);
  const share = byName ?? 0.95;
  const repeats = byName === undefined ? 1 : copies / filled;
  // A large vocabulary looks all distinct in a small sample, so the whole data has a say too.
  const cells = column.profile.numbers + column.profile.others;
  const inAll = vocabulary.buckets > 0 || featureCount(table) * repeats >= share * cells;
  return copies >= ROWS_TO_JUDGE_BY && inAll && spellings.size * repeats >= share * copies;
}

function isSerialNumber(column: DataColumn, sample: Sample): boolean {
  const cells = column.profile.numbers;
  if (cells < ROWS_TO_JUDGE_BY || distinctIn(column.profile.numberSketch) < 0.8 * ROWS_TO_JUDGE_BY)
    return false;
  const isFraction = (value: number) => value % 1 > 0 || value % 1 < 0;
  // The first few rows settle it for most columns.
  const few = Int32Array.from({ length: Math.min(sample.ids.length, ROWS_TO_JUDGE_BY) }, (_, row) => row);
  if (column.numbersOf(few).some(isFraction) || column.numbers.some(isFraction)) return false;
  const values = column.numbers.filter((value) => !Number.isNaN(value)).sort();
  const distinct = values.filter((value, index) => value !== values[index - 1]).length;
  const byName = distinctShareByName(column.name);
  if (byName !== undefined) return distinct >= byName * values.length;
  // Prices and weights can be all distinct too; a counter also leaves few gaps, and starts near zero if short.
  const span = values[values.length - 1] - values[0] + 1;
  const repeats = sample.copies.reduce((total, copies) => total + copies, 0) / sample.copies.length;
  const isCounter = span <= (1.5 * cells) / repeats && (values[0] <= 1 || cells >= 200);
  return distinct >= ROWS_TO_JUDGE_BY && distinct >= 0.99 * values.length && isCounter;
}

function holdsTimes({ numbers }: DataColumn): boolean {
  const values = numbers.filter((value) => !Number.isNaN(value));
  const inRange = ([from, to]: number[]) => values.filter((value) => value >= from && value <= to).length;
  return values.length > 0 && TIME_RANGES.some((range) => inRange(range) >= 0.9 * values.length);
}
