import { withRoom } from "../room.ts";
import type { RowBatch } from "./row-batch.ts";

const encoder = new TextEncoder();

/** Below this length a loop beats the call into the encoder. */
const SHORT_TEXT = 48;

/** Writes cells that are strings already into a row batch. Cells that are not set are empty. */
export class BatchBuilder {
  readonly #columns: readonly string[];
  readonly #bounds: Int32Array;
  readonly #kept?: { takesNumbers: Uint8Array; numbers: Float64Array };
  #bytes: Uint8Array;
  #used = 0;

  /** In the columns that `takesNumbers` marks, numbers are kept as they are. */
  constructor(columns: readonly string[], rows: number, takesNumbers?: Uint8Array) {
    if (takesNumbers)
      this.#kept = { takesNumbers, numbers: new Float64Array(rows * columns.length).fill(Number.NaN) };
    this.#columns = columns;
    this.#bounds = new Int32Array(2 * rows * columns.length);
    this.#bytes = new Uint8Array(takesNumbers ? 64 : Math.max(64, 4 * this.#bounds.length));
  }

  set(row: number, column: number, text: string): void {
    const start = this.#used;
    const bytes = this.#room(3 * text.length);
    let length = 0;
    if (text.length < SHORT_TEXT) {
      for (; length < text.length; length++) {
        const unit = text.charCodeAt(length);
        if (unit > 0x7f) break;
        bytes[start + length] = unit;
      }
    }
    if (length < text.length) length = encoder.encodeInto(text, bytes.subarray(start)).written;
    this.#close(row, column, start + length);
  }

  /** NaN and infinities are empty. */
  setNumber(row: number, column: number, value: number): void {
    const kept = this.#kept;
    if (kept?.takesNumbers[column] !== 1) this.#spell(row, column, value);
    else if (Number.isFinite(value)) kept.numbers[row * this.#columns.length + column] = value + 0;
  }

  /** Writes what `String(value)` would, with no string made for a short decimal. */
  #spell(row: number, column: number, value: number): void {
    const size = Math.abs(value);
    const millionths = Math.round(size * 1e6);
    if (!(size < 1e9 && millionths / 1e6 === size)) {
      this.set(row, column, Number.isFinite(value) ? `${value}` : "");
      return;
    }
    const bytes = this.#room(20);
    let end = this.#used;
    if (value < 0) bytes[end++] = 0x2d;
    const whole = size | 0;
    for (let power = 1; power === 1 || power <= whole; power *= 10) end++;
    for (let at = end - 1, rest = whole; at === end - 1 || rest > 0; rest = (rest / 10) | 0) {
      bytes[at--] = 0x30 + (rest % 10);
    }
    let fraction = (millionths - whole * 1e6) | 0;
    if (fraction > 0) bytes[end++] = 0x2e;
    for (; fraction > 0; fraction = (fraction % 100_000) * 10)
      bytes[end++] = 0x30 + ((fraction / 100_000) | 0);
    this.#close(row, column, end);
  }

  get byteLength(): number {
    return this.#used;
  }

  #room(length: number): Uint8Array {
    if (this.#used + length > this.#bytes.length) this.#bytes = withRoom(this.#bytes, this.#used + length);
    return this.#bytes;
  }

  #close(row: number, column: number, end: number): void {
    const at = 2 * (row * this.#columns.length + column);
    this.#bounds[at] = this.#used;
    this.#bounds[at + 1] = this.#used = end;
  }

  finish(lines: Uint32Array): RowBatch {
    return {
      columns: this.#columns,
      rows: lines.length,
      bytes: this.#bytes,
      bounds: this.#bounds,
      lines,
      numbers: this.#kept?.numbers,
    };
  }
}
