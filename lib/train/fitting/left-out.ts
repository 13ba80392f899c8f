import { featureCount } from "../../bayes/sparse-counts.ts";
import { holdsNumbers } from "../counting/kinds.ts";
import { distinctIn } from "../counting/profile.ts";
import type { Sample } from "../counting/sample.ts";
import { ROWS_TO_JUDGE_BY } from "./checks.ts";
import type { DataColumn } from "./data-column.ts";

export const EMPTY = "it is empty";
export const IDENTIFIER = "it identifies rows";
export const DATES = "it holds dates or times, which do not come again";

const ROW_NUMBER_NAME =
  /^(?:_?id|[ug]uid|index|idx|row ?(?:id|no|num|number|names?)?|#|no\.?|unnamed.*|column 1|__index_level_0__)$/i;
const IDENTIFIER_NAME = /(?:^|[\s_.-])(?:id|ID|Id|[ug]uid|[UG]UID)$|[a-z](?:Id|ID)$|^(?:id|ID)[\s_]/;
const REFERENCE_NAME = /(?:^|[\s_.-])(?:number|num|no|nr|key|ref|reference)\.?$|[a-z](?:Number|No|Key)$/;
const TIME_NAME =
  /time|date|epoch|utc|created|updated|modified|received|opened|closed|(?:^|[\s_])(?:ts|at|on|sent)$/i;
/** 2001 to 2039 since 1970, in seconds and in thousandths, millionths and billionths of one. */
const EPOCHS = [1, 1e3, 1e6, 1e9].map((unit) => [1e9 * unit, 2.2e9 * unit]);
/** Only under a time's name: earlier seconds, YYYYMMDD, and a spreadsheet's days. */
const OTHER_TIMES = [
  [3e8, 4.1e9],
  [19_000_101, 21_001_231],
  [36_526, 51_136],
];

interface Surroundings {
  sample: Sample;
  /** Of all the rows. */
  weight: number;
  /** There is no other column to learn from. */
  alone: boolean;
}

/** Why a column whose kind was inferred is no use, if so. */
export function whyLeftOut(column: DataColumn, { sample, weight, alone }: Surroundings): string | undefined {
  const { kind, profile, variant } = column;
  if (column.filledWeight === 0) return EMPTY;
  if (kind === "text") return undefined;
  if (column.isConstant) {
    // To `auto`, a value beside blanks is a flag. A count that never varies has its place in the arithmetic.
    const isUsed =
      variant === "auto"
        ? column.filledWeight < (1 - 1e-9) * weight
        : kind === "number" && variant !== "gaussian";
    return isUsed ? undefined : "it never varies";
  }
  if (!holdsNumbers(profile)) return isDistinctCode(column, sample, alone) ? IDENTIFIER : undefined;
  if (alone) return undefined;
  if (holdsTimes(column)) return DATES;
  return isSerialNumber(column, sample) ? IDENTIFIER : undefined;
}

/** The share of a column's values that must differ for it to be an identifier, going by its name. */
function distinctShareByName(name: string): number | undefined {
  // Exports that overlap repeat their identifiers, and each numbers its rows from the start.
  if (ROW_NUMBER_NAME.test(name)) return 0.1;
  if (IDENTIFIER_NAME.test(name)) return 0.5;
  return REFERENCE_NAME.test(name) || REFERENCE_NAME.test(name.toLowerCase()) ? 0.95 : undefined;
}

function isDistinctCode(column: DataColumn, sample: Sample, alone: boolean): boolean {
  const { table, vocabulary } = column.features;
  if (featureCount(table) < 0.95 * ROWS_TO_JUDGE_BY) return false;
  let [distinct, filled, copies] = [0, 0, 0];
  column.cellNumbers.forEach((number, row) => {
    if (number < 0) return;
    distinct = Math.max(distinct, number + 1);
    filled++;
    copies += sample.copies[row];
  });
  const byName = alone ? undefined : distinctShareByName(column.name);
  const share = byName ?? 0.95;
  const repeats = byName === undefined ? 1 : copies / filled;
  // A large vocabulary looks all distinct in a small sample, so the whole data has a say too.
  const cells = column.profile.numbers + column.profile.others;
  const inAll = vocabulary.buckets > 0 || featureCount(table) * repeats >= share * cells;
  return copies >= ROWS_TO_JUDGE_BY && inAll && distinct * repeats >= share * copies;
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

function holdsTimes(column: DataColumn): boolean {
  const { rows } = column.batch;
  const looked = Int32Array.from({ length: Math.min(rows, 200) }, (_, at) =>
    Math.floor((at * rows) / Math.min(rows, 200)),
  );
  const values = column.numbersOf(looked).filter((value) => !Number.isNaN(value));
  const isNamed = TIME_NAME.test(column.name) || /[a-z]At$/.test(column.name);
  if (values.length < (isNamed ? 1 : ROWS_TO_JUDGE_BY)) return false;
  const inRange = ([from, to]: number[]) => values.filter((value) => value >= from && value <= to).length;
  return [...EPOCHS, ...(isNamed ? OTHER_TIMES : [])].some((range) => inRange(range) >= 0.95 * values.length);
}
