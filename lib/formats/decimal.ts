import { BayesError, quote } from "../errors.ts";
import { type DecimalMark, mayBeSpelledNumber, spellingWith } from "../values/number-spelling.ts";
import { cellText } from "../values/row-batch.ts";
import type { FileBatch, Reading } from "./source.ts";
import { COMMA } from "./text-window.ts";

const POINT = 0x2e;
const EVIDENCE_CELLS = 300;
const CURE = 'Set "decimal" to "." or "," in the settings.';

/**
 * What a format's writers mostly use: a point (comma-separated text), a comma (semicolons), either (tabs,
 * text in sheets), or a point by definition (JSON, Parquet).
 */
export type Habit = "point" | "comma" | "either" | "typed";

/**
 * `parseNumber` reads `1,5` and `1.234,5` unaided, but `1,234` and `1.234` depend on the decimal mark. This
 * tells the mark from the other numbers of the column, or else of the file, and respells those cells.
 */
export async function* withDecimalPoints(
  batches: AsyncIterable<FileBatch> | Iterable<FileBatch>,
  reading: Reading,
  habit: Habit,
): AsyncIterable<FileBatch> {
  const marks = new Marks(reading, habit);
  for await (const batch of batches) yield marks.respell(batch);
}

class Marks {
  readonly #reading: Reading;
  readonly #habit: Habit;
  /** By column; null for one that does not hold numbers. */
  readonly #marks: (DecimalMark | null | undefined)[] = [];
  /** The marks that the file's numbers have shown so far. */
  readonly #shown = new Set<DecimalMark>();
  readonly #favoursPoint: boolean;
  /** Columns taken to have a decimal point for want of any sign, with their first such value. */
  readonly #assumed = new Map<number, string>();
  #sawCommas = false;
  #spare = new Uint8Array(0);

  constructor(reading: Reading, habit: Habit) {
    this.#reading = reading;
    this.#habit = habit;
    this.#favoursPoint = habit === "point" || habit === "typed";
  }

  respell(batch: FileBatch): FileBatch {
    this.#sawCommas ||= !batch.commaFree || this.#reading.settings.decimal === ",";
    if (!this.#sawCommas && this.#favoursPoint) return batch;
    const { bytes, bounds, rows } = batch;
    const width = batch.columns.length;
    const textEnd = batch.numbersFrom ?? bytes.length;
    const cells: number[] = [];
    let surveyed = false;
    for (let column = 0; column < width; column++) {
      let mark = this.#marks[column];
      if (mark === null || (mark === "." && batch.commaFree)) continue;
      let points = mark !== "." && this.#habit !== "typed";
      for (let row = 0, at = 2 * column; row < rows && mark !== null; row++, at += 2 * width) {
        if (bounds[at] >= textEnd || !isAmbiguous(bytes, bounds[at], bounds[at + 1], points)) continue;
        if (mark === undefined) {
          mark = this.#decide(batch, row, column, () => {
            if (!surveyed) this.#survey(batch);
            surveyed = true;
          });
          this.#marks[column] = mark;
          points &&= mark !== ".";
        }
        if (mark === null || !isAmbiguous(bytes, bounds[at], bounds[at + 1], points)) continue;
        cells.push(at, mark === "," ? POINT : COMMA);
      }
    }
    if (!batch.commaFree) this.#checkAssumed(batch);
    return cells.length === 0 ? batch : this.#rewrite(batch, cells);
  }

  /** Appends new spellings of `cells` (pairs of a place in the bounds and its thousands mark) to the bytes. */
  #rewrite(batch: FileBatch, cells: number[]): FileBatch {
    const written = batch.bounds;
    const bounds = written.slice(0, 2 * batch.rows * batch.columns.length);
    let used = 0;
    for (let at = 1; at < bounds.length; at += 2) used = Math.max(used, bounds[at]);
    if (this.#spare.length < 2 * used) this.#spare = new Uint8Array(3 * used);
    const bytes = this.#spare;
    bytes.set(batch.bytes.subarray(0, used));
    for (let index = 0; index < cells.length; index += 2) {
      const cell = cells[index];
      bounds[cell] = used;
      for (let at = written[cell]; at < written[cell + 1]; at++) {
        if (bytes[at] !== cells[index + 1]) bytes[used++] = bytes[at] === COMMA ? POINT : bytes[at];
      }
      bounds[cell + 1] = used;
    }
    return { ...batch, bytes, bounds, written };
  }

  #checkAssumed(batch: FileBatch): void {
    for (const [column, first] of this.#assumed) {
      for (let row = 0; row < batch.rows; row++) {
        const at = 2 * (row * batch.columns.length + column);
        if (!hasByte(batch.bytes, batch.bounds[at], batch.bounds[at + 1], COMMA)) continue;
        const value = cellText(batch, row, column);
        if (spellingWith(value, ",") === undefined) continue;
        const message = `${quote(value)} may have a decimal comma, but ${quote(first)} above was read with a decimal point. ${CURE}`;
        const place = { file: this.#reading.file, line: batch.lines[row], column: batch.columns[column] };
        throw new BayesError("invalid_file", message, place);
      }
    }
  }

  #survey(batch: FileBatch): void {
    for (let column = 0; column < batch.columns.length; column++) {
      const evidence = weigh(batch, column, 0);
      if (evidence.numeric) for (const mark of evidence.marks) this.#shown.add(mark);
    }
  }

  #decide(batch: FileBatch, row: number, column: number, survey: () => void): DecimalMark | null {
    const { file, settings, listener } = this.#reading;
    const own = weigh(batch, column, row);
    if (!own.numeric) return null;
    if (settings.decimal) return settings.decimal;
    if (own.marks.size === 1) return [...own.marks][0];

    const value = cellText(batch, row, column).trim();
    const hasComma = value.includes(",");
    const habit = this.#habit;
    const favoursPoint = this.#favoursPoint;
    const place = { file, line: batch.lines[row], column: batch.columns[column] };
    if (own.marks.size === 0) {
      survey();
      const [mark] = this.#shown;
      // In comma-separated text, a list such as "1,2" is likelier than a decimal comma.
      const mayBeList = favoursPoint && mark === "," && !hasComma && !own.grouped;
      if (this.#shown.size === 1 && !mayBeList) return mark;
      if (!hasComma && favoursPoint && !mayBeList) return ".";
      if (!hasComma && habit === "either" && this.#shown.size === 0 && !own.grouped) {
        this.#assumed.set(column, value);
        return ".";
      }
      if (hasComma && this.#shown.size === 0 && (favoursPoint || own.grouped)) {
        const message = `read the comma in ${quote(value)}, column ${quote(place.column)}, as a thousands separator. If it is a decimal mark, set "decimal" to ",".`;
        listener.notice(message, place.line);
        return ".";
      }
    }
    const readings = `${spellingWith(value, ".")} or ${spellingWith(value, ",")}`;
    const message = `${quote(value)} may mean ${readings}, and the other numbers do not settle it. ${CURE}`;
    throw new BayesError("invalid_file", message, place);
  }
}

/** What a column's text cells say: those at the start of the batch, and those from `row` on. */
function weigh(batch: FileBatch, column: number, row: number) {
  const marks = new Set<DecimalMark>();
  let [numbers, words, padded, whole] = [0, 0, false, false];
  const limit = Math.min(EVIDENCE_CELLS, 20 + Math.ceil(20_000 / batch.columns.length));
  for (let current = 0, seen = 0; current < batch.rows && seen < 2 * limit; current++) {
    if (seen === limit) current = Math.max(current, row);
    const at = 2 * (current * batch.columns.length + column);
    const [start, end] = [batch.bounds[at], batch.bounds[at + 1]];
    if (start === end) continue;
    seen++;
    if (start >= (batch.numbersFrom ?? end)) {
      numbers++;
      continue;
    }
    const text = mayBeSpelledNumber(batch.bytes, start, end) ? cellText(batch, current, column) : "";
    const [point, comma] = [spellingWith(text, "."), spellingWith(text, ",")];
    if (point === undefined && comma === undefined) {
      // Short words are mostly marks of a missing value.
      if (end - start > 4) words++;
      continue;
    }
    numbers++;
    if (point === undefined) marks.add(",");
    else if (comma === undefined) marks.add(".");
    else if (point === comma) whole = true;
    else padded ||= /0\D*$/.test(text);
  }
  // A format that writes 1.250 to three places would write 7 as 7.000.
  return { marks, numeric: numbers >= 2 * words, grouped: padded && whole };
}

function hasByte(bytes: Uint8Array, start: number, end: number, byte: number): boolean {
  for (let at = start; at < end; at++) if (bytes[at] === byte) return true;
  return false;
}

const isDigit = (byte: number) => (byte - 0x30) >>> 0 < 10;

/** Whether a cell is one to three digits, a comma (or, with `points`, a point) and three digits. */
function isAmbiguous(bytes: Uint8Array, start: number, end: number, points: boolean): boolean {
  if (end - start < 5 || ((bytes[end - 1] | 0x20) - 0x61) >>> 0 < 26) return false;
  let stop = end;
  // Past a currency sign, a bracket or spaces.
  while (stop - start > 4 && end - stop < 8 && !isDigit(bytes[stop - 1])) stop--;
  if (stop - start < 5) return false;
  const mark = stop - 4;
  if (bytes[mark] !== COMMA && !(points && bytes[mark] === POINT)) return false;
  if (!isDigit(bytes[mark + 1]) || !isDigit(bytes[mark + 2]) || !isDigit(bytes[mark + 3])) return false;
  let first = mark;
  while (first > start && isDigit(bytes[first - 1])) first--;
  if (first === mark || mark - first > 3 || bytes[first] === 0x30) return false;
  if (first === start && stop === end) return true;
  for (let at = start; at < first; at++) if (isDigit(bytes[at]) || (bytes[at] | 2) === POINT) return false;
  return mayBeSpelledNumber(bytes, start, end);
}
