import { withRoom } from "../room.ts";
import { parseNumber } from "../values/number.ts";
import { COMMA, LF, QUOTE, SPACE } from "./text-window.ts";

const APOSTROPHE = 0x27;
const byteSet = (characters: string) =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(characters.includes(String.fromCharCode(byte))));
/** Semicolons and tabs too: a spreadsheet in another locale splits at them, and a formula could follow. */
const NEEDS_QUOTES = byteSet('",;\t\r\n');
const SIGNS = byteSet("+-");
const FIGURES = byteSet("0123456789.,-");
const STARTS_FORMULA = byteSet("=+-@");

const encoder = new TextEncoder();

/** Writes CSV from cells that are bytes, so that copying a file's columns makes no strings. */
export class CsvWriter {
  #bytes = new Uint8Array(1 << 12);
  #used = 0;

  /** A cell that a spreadsheet would run as a formula gets an apostrophe in front. */
  cell(source: Uint8Array, start: number, end: number): void {
    const bytes = this.#room(2 * (end - start) + 4);
    if (this.#copyFigures(source, start, end)) return;
    const guarded = isFormula(source, start, end);
    let used = this.#used;
    if (guarded) bytes[used++] = APOSTROPHE;
    let special = 0;
    for (let at = start; at < end && special === 0; at++) {
      special = NEEDS_QUOTES[source[at]];
      bytes[used++] = source[at];
    }
    if (special !== 0) {
      used = this.#used;
      bytes[used++] = QUOTE;
      if (guarded) bytes[used++] = APOSTROPHE;
      for (let at = start; at < end; at++) {
        if (source[at] === QUOTE) bytes[used++] = QUOTE;
        bytes[used++] = source[at];
      }
      bytes[used++] = QUOTE;
    }
    bytes[used++] = COMMA;
    this.#used = used;
  }

  /** The quick way for a plain number, which needs neither quotes nor a guard. False for any other cell. */
  #copyFigures(source: Uint8Array, start: number, end: number): boolean {
    const bytes = this.#bytes;
    let used = this.#used;
    for (let at = start; at < end; at++) {
      const byte = source[at];
      // From the minus sign to the nine.
      if ((byte - 0x2d) >>> 0 > 12 || byte === 0x2f) return false;
      bytes[used++] = byte;
    }
    bytes[used] = COMMA;
    this.#used = used + 1;
    return true;
  }

  text(text: string): void {
    const bytes = encoder.encode(text);
    this.cell(bytes, 0, bytes.length);
  }

  probability(value: number): void {
    const text = `${value}`;
    const bytes = this.#room(text.length + 1);
    const used = this.#used;
    for (let at = 0; at < text.length; at++) bytes[used + at] = text.charCodeAt(at);
    bytes[used + text.length] = COMMA;
    this.#used = used + text.length + 1;
  }

  endRow(): void {
    this.#bytes[this.#used - 1] = LF;
  }

  /** What was written since the last call. */
  take(): Uint8Array {
    const written = this.#bytes.slice(0, this.#used);
    this.#used = 0;
    return written;
  }

  #room(length: number): Uint8Array {
    if (this.#used + length > this.#bytes.length) this.#bytes = withRoom(this.#bytes, this.#used + length);
    return this.#bytes;
  }
}

/** Signed numbers and a lone sign are harmless, and stay as they are. */
function isFormula(bytes: Uint8Array, start: number, end: number): boolean {
  let first = start;
  while (first < end && bytes[first] <= SPACE) first++;
  if (end - first < 2 || STARTS_FORMULA[bytes[first]] === 0) return false;
  let at = SIGNS[bytes[first]] === 1 ? first + 1 : first;
  while (at < end && FIGURES[bytes[at]] === 1) at++;
  return at < end && Number.isNaN(parseNumber(bytes, first, end));
}
