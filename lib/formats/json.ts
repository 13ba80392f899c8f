import { BayesError, quote } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { columnKey } from "../values/fold.ts";
import { valueText } from "../values/records.ts";
import { decodeText } from "../values/row-batch.ts";
import { withDecimalPoints } from "./decimal.ts";
import { CLOSE_LIST, FAILED, JsonScanner, OPEN_LIST, OPEN_OBJECT } from "./json-scanner.ts";
import { BATCH_CELLS, type FileBatch, inFile, type Reading } from "./source.ts";
import { COMMA, CR, fieldTooLong, LF, nextLine, rowTooLong, SPACE, type TextWindow } from "./text-window.ts";

export function isJson({ bytes, start, end }: TextWindow, file: string): boolean {
  const head = decodeText(bytes, start, Math.min(end, start + 1024)).replace(/^(\s*(\/\/|```).*)+/, "");
  const isNamed = /\.(jsonl?|ndjson)(\.gz)?$/i.test(file);
  return (isNamed ? /^\s*[{[]/ : /^\s*(\{\s*["}]|\[\s*(\{|\]\s*$))/).test(head);
}

/** JSON Lines and JSON arrays alike: objects one after another, inside brackets or not. */
export function readJson(window: TextWindow, reading: Reading): AsyncIterable<FileBatch> {
  return withDecimalPoints(new JsonRows(window, reading).batches(), reading, "typed");
}

const ROWS_CURE = 'Save an array of objects, or one object a line (in pandas, orient="records").';
/** The longest word that the end of the window can cut, `-Infinity`, with room for a long number. */
const CUT_MARGIN = 400;

class JsonRows {
  readonly #window: TextWindow;
  readonly #reading: Reading;
  readonly #scanner = new JsonScanner();
  #columns: readonly string[] = [];
  #bounds = new Int32Array(0);
  #lines = new Uint32Array(0);
  #inArray = false;
  /** The first line with a row outside any array. A bracket after that is a bad row. */
  #firstBareLine = Number.POSITIVE_INFINITY;
  /** Found in a scan, and acted on once its columns are known to be complete. */
  #encoded: number[] = [];
  #faults: BayesError[] = [];

  constructor(window: TextWindow, reading: Reading) {
    this.#window = window;
    this.#reading = reading;
  }

  async *batches(): AsyncIterable<FileBatch> {
    const window = this.#window;
    const { names } = this.#scanner.columns;
    for (let first = true; ; ) {
      const [start, line, inArray] = [window.start, window.line, this.#inArray];
      let rows = this.#scan();
      if (names.length > this.#columns.length) {
        this.#columns = this.#scanner.columns.ordered();
        [window.start, window.line, this.#inArray] = [start, line, inArray];
        rows = this.#scan();
      }
      for (const fault of this.#faults) this.#reading.listener.badRow(fault);
      const finished = window.done && window.start >= window.end;
      if (rows > 0) {
        if (first && finished && rows === 1 && !inArray) this.#checkIsRow(start);
        first = false;
        for (const at of this.#encoded) decodeInPlace(window.bytes, this.#bounds, at);
        yield {
          columns: this.#columns,
          rows,
          bytes: window.bytes,
          bounds: this.#bounds,
          lines: this.#lines,
          commaFree: !this.#scanner.sawFigures,
        };
      }
      if (finished) break;
      await window.advance(window.start > start);
    }
    if (this.#inArray)
      throw this.#error("the array is never closed, so the file seems cut short. Export it again.");
  }

  /** Reads a batch's worth of objects. When they bring new columns, it only finds those. */
  #scan(): number {
    const window = this.#window;
    const scanner = this.#scanner;
    const { cells, columns } = scanner;
    const width = 2 * this.#columns.length;
    const capacity = Math.min(window.end - window.start, Math.ceil(BATCH_CELLS / Math.max(1, width / 2)));
    if (this.#bounds.length < capacity * width) this.#bounds = new Int32Array(capacity * width);
    if (this.#lines.length < capacity) this.#lines = new Uint32Array(capacity);
    const bounds = this.#bounds;
    [this.#encoded, this.#faults] = [[], []];
    scanner.use(window);
    let rows = 0;
    while (rows < capacity && this.#faults.length < 1000 && this.#seekValue()) {
      const end = this.#record();
      if (end === FAILED) {
        cells.fill(0, 0, 2 * columns.names.length);
        if (this.#skipBadRow()) continue;
        break;
      }
      if (end - window.start > LIMITS.fieldBytes) this.#checkSize(end);
      const first = rows * width;
      columns.endRecord();
      if (!this.#inArray) this.#firstBareLine = Math.min(this.#firstBareLine, window.line);
      const isComplete = 2 * columns.names.length === width;
      for (let column = 0; isComplete && 2 * column < width; column++) {
        const at = first + 2 * columns.placeOf(column);
        bounds[at] = cells[2 * column];
        bounds[at + 1] = cells[2 * column + 1];
        cells[2 * column] = cells[2 * column + 1] = 0;
      }
      if (!isComplete) cells.fill(0, 0, 2 * columns.names.length);
      for (const column of scanner.encoded) this.#encoded.push(first + 2 * columns.placeOf(column));
      this.#lines[rows++] = window.line;
      window.start = end;
      window.line += scanner.breaks;
    }
    return rows;
  }

  #record(): number {
    const { bytes, start } = this.#window;
    this.#scanner.stoppedAt = start;
    try {
      return bytes[start] === OPEN_OBJECT ? this.#scanner.record(start) : FAILED;
    } catch (error) {
      throw inFile(error, this.#reading.file);
    }
  }

  /** Steps over spaces, commas, the array's brackets, comments and code fences. False when no value is in view. */
  #seekValue(): boolean {
    const window = this.#window;
    const { bytes, end, done } = window;
    while (window.start < end) {
      const byte = bytes[window.start];
      if (byte === OPEN_OBJECT) return true;
      if (end - window.start < 3 && !done) return false;
      const isRemark = (byte === 0x2f || byte === 0x60) && bytes[window.start + 1] === byte;
      if (byte === LF || byte === CR || isRemark) {
        const next = nextLine(window, window.start);
        if (next < 0) return false;
        window.start = next;
        window.line++;
      } else if (
        this.#inArray ? byte === CLOSE_LIST : byte === OPEN_LIST && window.line <= this.#firstBareLine
      ) {
        this.#inArray = !this.#inArray;
        window.start++;
      } else if (byte <= SPACE || byte === COMMA) {
        window.start++;
      } else if (decodeText(bytes, window.start, window.start + 3) === "\ufeff") {
        window.start += 3;
      } else {
        return true;
      }
    }
    return false;
  }

  /** False when the row may only be cut by the end of the window. */
  #skipBadRow(): boolean {
    const window = this.#window;
    const { stoppedAt, breaks } = this.#scanner;
    const next = nextLine(window, window.start);
    if (!window.done && (window.end - stoppedAt < CUT_MARGIN || (next < 0 && !this.#inArray))) return false;
    const isObject = window.bytes[window.start] === OPEN_OBJECT;
    const near = decodeText(window.bytes, stoppedAt, Math.min(window.end, stoppedAt + 30)).split(/[\r\n]/)[0];
    const where = near === "" ? "it breaks off" : `see ${quote(near)}`;
    const message = isObject
      ? `the row is not valid JSON: ${where}. Correct it, or export the file again.`
      : `a row must be a JSON object: ${where}. ${ROWS_CURE}`;
    // Only lines show where the next row starts.
    if (this.#inArray) throw this.#error(message, isObject ? breaks : 0);
    this.#faults.push(this.#error(message));
    window.start = next;
    window.line++;
    return true;
  }

  #checkSize(end: number): void {
    const { cells, columns } = this.#scanner;
    const { start, line } = this.#window;
    if (end - start > LIMITS.rowBytes) throw rowTooLong(this.#reading.file, line);
    if (columns.names.some((_, column) => cells[2 * column + 1] - cells[2 * column] > LIMITS.fieldBytes)) {
      throw fieldTooLong(this.#reading.file, line);
    }
  }

  /** A file of one object is mostly a table in another shape: `{"data": [{…}]}`, or column by column. */
  #checkIsRow(start: number): void {
    const { bytes, end } = this.#window;
    const expected = new Set(this.#reading.expected?.map(columnKey));
    const cells = this.#columns.map((_, column) =>
      decodeText(bytes, this.#bounds[2 * column], this.#bounds[2 * column + 1]),
    );
    const lists = this.#encoded.map((at) => cells[at / 2]).filter((cell) => cell.startsWith("["));
    const isColumnar =
      cells.length > 1 &&
      (lists.length === cells.length || this.#columns.every((name) => /\.\d+$/.test(name)));
    const isWrapped =
      lists.some((list) => /^\[\s*[{[]/.test(list)) &&
      !this.#columns.some((name) => expected.has(columnKey(name)));
    if ((isColumnar || isWrapped) && !/^\s*\[/.test(decodeText(bytes, start, Math.min(end, start + 100)))) {
      throw new BayesError("invalid_file", `it holds one JSON object, not rows. ${ROWS_CURE}`, {
        file: this.#reading.file,
      });
    }
  }

  #error(message: string, linesAhead = 0): BayesError {
    return new BayesError("invalid_file", message, {
      file: this.#reading.file,
      line: this.#window.line + linesAhead,
    });
  }
}

const encoder = new TextEncoder();

/** Replaces a JSON string or list by its text, which is shorter but for odd lists of numbers, which stay. */
function decodeInPlace(bytes: Uint8Array, bounds: Int32Array, at: number): void {
  const [start, end] = [bounds[at], bounds[at + 1]];
  let text: string;
  try {
    text = valueText(JSON.parse(decodeText(bytes, start, end)));
  } catch {
    // A list with NaN or a trailing comma stays as written.
    return;
  }
  if (bytes[start] === OPEN_LIST && Buffer.byteLength(text) > end - start) return;
  bounds[at + 1] = start + encoder.encodeInto(text, bytes.subarray(start, end)).written;
}
