import { ASCII_WORD, characterOf, codePointAt, markHash, SILENT, utf8Length } from "./characters.ts";
import { combine, HIGH_PRIME, HIGH_SEED, mix } from "./hash.ts";
import { Tokens } from "./tokens.ts";

/**
 * The ways in which `auto` looks at a text. A stem is a token's first four letters.
 * `pairs`: adjacent stems. `phrases`: those, and three words in a row. `fragments`: three to five letters of
 * a word. `neighbours`: two stems up to eight tokens apart, in either order.
 */
export const FAMILIES = ["words", "stems", "pairs", "phrases", "fragments", "neighbours"] as const;
export type Family = (typeof FAMILIES)[number];

const STEM_LETTERS = 4;
const LONGEST_WORD = 24;
const NEIGHBOURHOOD = 8;
/** A text's opening says the most: features count in full this far in, and fade from there. */
const OPENING_TOKENS = 32;
/** All families but words stop here. */
export const LONGEST_TEXT = 2000;
const EDGE = 32;
const MOST_A_TOKEN = {
  stems: 1,
  pairs: 1,
  phrases: 2,
  fragments: 3 * LONGEST_WORD,
  neighbours: NEIGHBOURHOOD,
};

const fadeAt = (token: number) => Math.sqrt(OPENING_TOKENS / Math.max(token, OPENING_TOKENS));
const FADES = new Float64Array(LONGEST_TEXT).map((_, token) => fadeAt(token));

/** Features share a fixed space of 2^30 keys. */
export const featureKey = (hash: number) => hash >>> 2;

/** One family's distinct features in one text, with amounts whose squares add up to 1. */
export class TextFeatures {
  readonly tokens = new Tokens();
  count = 0;
  keys = new Int32Array(0);
  amounts = new Float64Array(0);
  /** The first and the last token of each feature. */
  sources = new Int32Array(0);

  /** Finds repeats. A slot holds a position plus `#first`; one from an earlier text is below that, and so is free. */
  #slots = new Int32Array(0);
  #first = 1;
  #mask = 0;
  #squares = 0;
  readonly #letters = new Int32Array(LONGEST_WORD + 2);
  readonly #stems = new Int32Array(LONGEST_TEXT);
  #stemmed = false;
  #bytes: Uint8Array = new Uint8Array(0);

  read(bytes: Uint8Array, start: number, end: number): void {
    this.tokens.readPieces(bytes, start, end);
    this.#bytes = bytes;
    this.#stemmed = false;
  }

  extract(family: Family): void {
    const { keys, count: all } = this.tokens;
    const count = Math.min(all, LONGEST_TEXT);
    this.#begin(family === "words" ? all : count * MOST_A_TOKEN[family] + 1);
    if (family === "words")
      for (let token = 0; token < all; token++) this.#emit(keys[2 * token], token, token);
    else if (family === "fragments") for (let token = 0; token < count; token++) this.#emitFragments(token);
    else {
      const stems = this.#stem(count);
      if (family === "stems")
        for (let token = 0; token < count; token++) this.#emit(stems[token], token, token);
      else if (family === "neighbours") this.#emitNeighbours(stems, count);
      else this.#emitPairs(stems, count, family === "phrases");
    }
    const scale = 1 / Math.sqrt(this.#squares);
    for (let index = 0; index < this.count; index++) this.amounts[index] *= scale;
  }

  #emitPairs(stems: Int32Array, count: number, withTriples: boolean): void {
    const words = this.tokens.keys;
    if (count === 0) return;
    this.#emit(combine(0, stems[0]), 0, 0);
    for (let token = 1; token < count; token++) {
      this.#emit(combine(stems[token - 1], stems[token]), token - 1, token);
      if (!withTriples) continue;
      const opening = combine(token > 1 ? words[2 * token - 4] : 1, words[2 * token - 2]);
      this.#emit(combine(opening, words[2 * token]), Math.max(token - 2, 0), token);
    }
    this.#emit(combine(stems[count - 1], 0), count - 1, count - 1);
  }

  #emitNeighbours(stems: Int32Array, count: number): void {
    for (let token = 1; token < count; token++) {
      for (let other = Math.max(token - NEIGHBOURHOOD, 0); other < token; other++) {
        this.#emit(mix((stems[other] + stems[token]) | 0), other, token);
      }
    }
  }

  #emitFragments(token: number): void {
    const letters = this.#letters;
    const length = this.#spell(token, LONGEST_WORD) + 2;
    letters[0] = letters[length - 1] = EDGE;
    for (let from = 0; from + 3 <= length; from++) {
      let hash = HIGH_SEED;
      for (let at = from; at < Math.min(from + 5, length); at++) {
        hash = Math.imul(hash ^ letters[at], HIGH_PRIME);
        if (at >= from + 2) this.#emit(mix(hash), token, token);
      }
    }
  }

  #stem(count: number): Int32Array {
    for (let token = 0; token < count && !this.#stemmed; token++) {
      const length = this.#spell(token, STEM_LETTERS);
      let hash = HIGH_SEED;
      for (let at = 1; at <= length; at++) hash = Math.imul(hash ^ this.#letters[at], HIGH_PRIME);
      this.#stems[token] = mix(hash);
    }
    this.#stemmed = true;
    return this.#stems;
  }

  /** Puts a token's first folded letters in `#letters` from 1 on, each with its marks added to it. */
  #spell(token: number, most: number): number {
    const bytes = this.#bytes;
    const letters = this.#letters;
    const end = this.tokens.spans[2 * token + 1];
    let length = 0;
    for (let at = this.tokens.spans[2 * token]; at < end; ) {
      if (bytes[at] < 128) {
        if (length === most) break;
        letters[++length] = ASCII_WORD[bytes[at]] || bytes[at];
        at++;
        continue;
      }
      const { role, codes } = characterOf(codePointAt(bytes, at));
      at += utf8Length(bytes[at]);
      for (let part = 0; role !== SILENT && part < codes.length; part++) {
        if (codes[part] < 0) letters[length] += markHash(codes[part], letters[length]);
        else if (length === most) return length;
        else letters[++length] = codes[part];
      }
    }
    return length;
  }

  #begin(most: number): void {
    this.#first += this.count;
    this.count = this.#squares = 0;
    if (most >= this.keys.length) {
      const room = 2 ** Math.ceil(Math.log2(Math.max(most + 1, 256)));
      this.keys = new Int32Array(room);
      this.amounts = new Float64Array(room);
      this.sources = new Int32Array(2 * room);
      this.#slots = new Int32Array(4 * room);
    }
    this.#mask = Math.min(2 ** (36 - Math.clz32(most)), this.#slots.length) - 1;
    if (this.#first < 2 ** 29) return;
    this.#slots.fill(0);
    this.#first = 1;
  }

  #emit(hash: number, first: number, last: number): void {
    const key = featureKey(hash);
    const slots = this.#slots;
    let slot = key & this.#mask;
    for (; slots[slot] >= this.#first; slot = (slot + 1) & this.#mask) {
      if (this.keys[slots[slot] - this.#first] === key) return;
    }
    const index = this.count++;
    const amount = last < LONGEST_TEXT ? FADES[last] : fadeAt(last);
    slots[slot] = this.#first + index;
    this.keys[index] = key;
    this.amounts[index] = amount;
    this.sources[2 * index] = first;
    this.sources[2 * index + 1] = last;
    this.#squares += amount * amount;
  }
}
