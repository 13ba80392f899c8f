import type { RowBatch } from "./row-batch.ts";

const encoder = new TextEncoder();

/** Below this length a loop beats the call into the encoder. */
const SHORT_TEXT = 48;

/** Writes cells that are strings already into a row batch. Cells that are not set are empty. */
export class BatchBuilder {
  readonly #columns: readonly string[];
  readonly #bounds: Int32Array;
  #bytes: Uint8Array;
  #used = 0;

  constructor(columns: readonly string[], rows: number) {
    this.#columns = columns;
    this.#bounds = new Int32Array(2 * rows * columns.length);
    this.#bytes = new Uint8Array(Math.max(64, 4 * this.#bounds.length));
  }

  set(row: number, column: number, text: string): void {
    const start = this.#used;
    if (start + 3 * text.length > this.#bytes.length) {
      const larger = new Uint8Array(2 * start + 3 * text.length);
      larger.set(this.#bytes.subarray(0, start));
      this.#bytes = larger;
    }
    const bytes = this.#bytes;
    let length = 0;
    if (text.length < SHORT_TEXT) {
      for (; length < text.length; length++) {
        const unit = text.charCodeAt(length);
        if (unit > 0x7f) break;
        bytes[start + length] = unit;
      }
    }
    if (length < text.length) length = encoder.encodeInto(text, bytes.subarray(start)).written;
    const at = 2 * (row * this.#columns.length + column);
    this.#bounds[at] = start;
    this.#bounds[at + 1] = this.#used = start + length;
  }

  finish(lines: Uint32Array): RowBatch {
    return { columns: this.#columns, rows: lines.length, bytes: this.#bytes, bounds: this.#bounds, lines };
  }
}
