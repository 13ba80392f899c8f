import { LIMITS } from "../limits.ts";
import { checkDepth, FieldColumns, repeatedField } from "../values/records.ts";
import { decodeText } from "../values/row-batch.ts";
import { COMMA, CR, LF, QUOTE, SPACE, type Text } from "./text-window.ts";

export const OPEN_OBJECT = 0x7b;
export const OPEN_LIST = 0x5b;
export const CLOSE_LIST = 0x5d;
const CLOSE_OBJECT = 0x7d;
const BACKSLASH = 0x5c;
const COLON = 0x3a;

/** Returned in place of a position when the text is not JSON, or ends too soon; see `stoppedAt`. */
export const FAILED = -1;

/** A key at one level of nesting. */
interface Key {
  /** As written, with its closing quote. */
  bytes: Uint8Array;
  name: string;
  column: number;
  /** The key that followed this one last time, which is tried first. */
  next: Key | undefined;
  nested: Level | undefined;
}

interface Level {
  /** Stands before the first key. */
  head: Key;
  keys: Map<string, Key>;
}

const newKey = (bytes: Uint8Array, name: string): Key => ({
  bytes,
  name,
  column: -1,
  next: undefined,
  nested: undefined,
});
const newLevel = (prefix: string): Level => ({ head: newKey(new Uint8Array(0), prefix), keys: new Map() });

/**
 * Finds the cells of JSON objects in bytes, with the meaning that `recordsToBatch` gives them. Unlike
 * `JSON.parse` it makes no objects, keeps every digit of long identifiers, and reads Python's `NaN`.
 */
export class JsonScanner {
  readonly columns = new FieldColumns();
  /** One object's cells, by column. The caller copies and clears them. */
  readonly cells = new Int32Array(2 * LIMITS.columns);
  /** The columns of that object whose cell is still JSON: a string with escapes, or a list. */
  encoded: number[] = [];
  /** The line ends inside it. */
  breaks = 0;
  stoppedAt = 0;
  /** Some string since `use` may be a number with a comma: it does not start with a letter. */
  sawFigures = false;
  readonly #top = newLevel("");
  #text!: Text;
  #view!: DataView;
  #escapes = false;

  use(text: Text): void {
    this.#text = text;
    this.sawFigures = false;
    this.#view = new DataView(text.bytes.buffer, text.bytes.byteOffset);
  }

  /** Reads the object that starts at `at`, and returns the position after it. */
  record(at: number): number {
    this.breaks = 0;
    if (this.encoded.length > 0) this.encoded = [];
    return this.#object(at, this.#top, 1);
  }

  /** With no `level`, the object is only checked. */
  #object(at: number, level: Level | undefined, depth: number): number {
    const { bytes, line } = this.#text;
    checkDepth(depth, line);
    let key = level?.head;
    for (at = this.#skipSpace(at + 1); bytes[at] !== CLOSE_OBJECT; ) {
      if (bytes[at] !== QUOTE) return this.#fail(at);
      const guess = key?.next;
      if (guess !== undefined && startsWith(bytes, at + 1, guess.bytes)) {
        key = guess;
        at += 1 + guess.bytes.length;
      } else {
        const end = this.#string(at);
        if (end === FAILED) return FAILED;
        if (level && key) key = key.next = findKey(level, bytes, at, end);
        at = end;
      }
      at = this.#skipSpace(at);
      if (bytes[at] !== COLON) return this.#fail(at);
      const start = this.#skipSpace(at + 1);
      if (key !== undefined && bytes[start] === OPEN_OBJECT) {
        key.nested ??= newLevel(`${key.name}.`);
        at = this.#object(start, key.nested, depth + 1);
      } else {
        at = this.#value(start, depth);
        if (key !== undefined && at !== FAILED) this.#keep(key, start, at);
      }
      if (at === FAILED) return FAILED;
      at = this.#skipSpace(at);
      if (bytes[at] === COMMA) at = this.#skipSpace(at + 1);
      else if (bytes[at] !== CLOSE_OBJECT) return this.#fail(at);
    }
    return at + 1;
  }

  #keep(key: Key, start: number, end: number): void {
    const { bytes, line } = this.#text;
    if (key.column < 0) key.column = this.columns.columnOf(key.name, line);
    const first = bytes[start];
    const isString = first === QUOTE;
    // null, NaN, Infinity and -Infinity
    const isNothing = isString ? end - start === 2 : (first | 0x20) === 0x6e || bytes[end - 1] === 0x79;
    if (isNothing) return;
    const at = 2 * key.column;
    if (this.cells[at + 1] !== 0) throw repeatedField(key.name, line);
    if (isString && ((bytes[start + 1] | 0x20) - 0x61) >>> 0 >= 26) this.sawFigures = true;
    const isEncoded = isString ? this.#escapes : first === OPEN_LIST;
    if (isEncoded) this.encoded.push(key.column);
    const quotes = isString && !isEncoded ? 1 : 0;
    this.cells[at] = start + quotes;
    this.cells[at + 1] = end - quotes;
  }

  #value(at: number, depth: number): number {
    const { bytes } = this.#text;
    const first = bytes[at];
    if (first === QUOTE) return this.#string(at);
    if (first === OPEN_OBJECT) return this.#object(at, undefined, depth + 1);
    if (first === OPEN_LIST) return this.#list(at, depth + 1);
    let end = skipNumber(bytes, at);
    if (end === at) end += WORDS.find((word) => startsWith(bytes, at, word))?.length ?? 0;
    return end === at || end >= this.#text.end ? this.#fail(at) : end;
  }

  #list(at: number, depth: number): number {
    const { bytes, line } = this.#text;
    checkDepth(depth, line);
    for (at = this.#skipSpace(at + 1); bytes[at] !== CLOSE_LIST; ) {
      at = this.#value(at, depth);
      if (at === FAILED) return FAILED;
      at = this.#skipSpace(at);
      if (bytes[at] === COMMA) at = this.#skipSpace(at + 1);
      else if (bytes[at] !== CLOSE_LIST) return this.#fail(at);
    }
    return at + 1;
  }

  #string(at: number): number {
    const { bytes } = this.#text;
    const view = this.#view;
    this.#escapes = false;
    for (at++; ; ) {
      const word = view.getInt32(at, true);
      const [quotes, slashes] = [word ^ 0x22222222, word ^ 0x5c5c5c5c];
      const low = ((quotes - 0x01010101) & ~quotes) | ((slashes - 0x01010101) & ~slashes);
      const found = (low | ((word - 0x20202020) & ~word)) & 0x80808080;
      if (found === 0) {
        at += 4;
        continue;
      }
      at += (31 - Math.clz32(found & -found)) >> 3;
      if (bytes[at] === QUOTE) return at + 1;
      const length = bytes[at] === BACKSLASH ? escapeLength(bytes, at) : 0;
      if (length === 0) return this.#fail(at);
      this.#escapes = true;
      at += length;
    }
  }

  #skipSpace(at: number): number {
    const { bytes, end } = this.#text;
    for (; bytes[at] <= SPACE && at < end; at++) {
      if (bytes[at] === CR || (bytes[at] === LF && bytes[at - 1] !== CR)) this.breaks++;
    }
    return at;
  }

  #fail(at: number): number {
    this.stoppedAt = at;
    return FAILED;
  }
}

const WORDS = ["null", "true", "false", "NaN", "Infinity", "-Infinity"].map((word) =>
  new TextEncoder().encode(word),
);

function findKey(level: Level, bytes: Uint8Array, start: number, end: number): Key {
  const written = decodeText(bytes, start, end);
  let key = level.keys.get(written);
  if (key === undefined) {
    // Keys of empty objects make no columns, so nothing else bounds their number.
    if (level.keys.size > LIMITS.columns) level.keys.clear();
    key = newKey(bytes.slice(start + 1, end), level.head.name + JSON.parse(written));
    level.keys.set(written, key);
  }
  return key;
}

function startsWith(bytes: Uint8Array, at: number, prefix: Uint8Array): boolean {
  for (let index = 0; index < prefix.length; index++) if (bytes[at + index] !== prefix[index]) return false;
  return true;
}

function skipDigits(bytes: Uint8Array, at: number): number {
  while ((bytes[at] - 0x30) >>> 0 < 10) at++;
  return at;
}

/** The end of the number at `start`, or `start` when there is none. */
function skipNumber(bytes: Uint8Array, start: number): number {
  let from = bytes[start] === 0x2d ? start + 1 : start;
  let end = skipDigits(bytes, from);
  if (end > from && bytes[end] === 0x2e) {
    from = end + 1;
    end = skipDigits(bytes, from);
  }
  if (end > from && (bytes[end] | 0x20) === 0x65) {
    from = bytes[end + 1] === 0x2d || bytes[end + 1] === 0x2b ? end + 2 : end + 1;
    end = skipDigits(bytes, from);
  }
  return end > from ? end : start;
}

const SHORT_ESCAPES = new Set(new TextEncoder().encode('"\\/bfnrt'));

function escapeLength(bytes: Uint8Array, at: number): number {
  if (bytes[at + 1] !== 0x75) return SHORT_ESCAPES.has(bytes[at + 1]) ? 2 : 0;
  for (let digit = at + 2; digit < at + 6; digit++) {
    if ((bytes[digit] - 0x30) >>> 0 >= 10 && ((bytes[digit] | 0x20) - 0x61) >>> 0 >= 6) return 0;
  }
  return 6;
}
