import { withRoom } from "../room.ts";
import {
  ASCII_WORD,
  characterOf,
  codeOfPart,
  codePointAt,
  firstPartOf,
  LETTER,
  MARK,
  markHash,
  partCountOf,
  roleOf,
  SILENT,
  SPACE,
  SYMBOL,
  UNSPACED,
  utf8Length,
} from "./characters.ts";
import { tidy } from "./fold.ts";
import { combine, HIGH_PRIME, HIGH_SEED, LOW_PRIME, LOW_SEED, mix } from "./hash.ts";
import { decodeText } from "./row-batch.ts";

const ALL = 2 ** 30 - 1;

/** A text's tokens as keys, in buffers that the next text reuses. */
export class Tokens {
  count = 0;
  /** The high and the low half of each token's key. */
  keys = new Int32Array(256);
  /** Where each token starts and ends in the bytes. */
  spans = new Int32Array(256);
  roles = new Uint8Array(128);

  /** A textbook's words: runs of letters, marks and digits; in unspaced scripts, characters and their pairs. */
  readWords(bytes: Uint8Array, start: number, end: number): void {
    if (!this.#scan(bytes, start, end, false, ALL)) return;
    const { keys, spans, roles, count } = this;
    for (let token = 1; token < count; token++) {
      const at = 2 * token;
      if (roles[token] !== UNSPACED || roles[token - 1] !== UNSPACED || spans[at - 1] !== spans[at]) continue;
      const [high, low] = [combine(keys[at - 2], keys[at]), combine(keys[at - 1], keys[at + 1])];
      this.#push(high, low, spans[at - 2], spans[at + 1], LETTER);
    }
  }

  /** Words, single symbols and single characters of unspaced scripts, in their order. It may stop after `most`. */
  readPieces(bytes: Uint8Array, start: number, end: number, most = ALL): void {
    this.#scan(bytes, start, end, true, most);
  }

  /** Tells whether there was an unspaced script. */
  #scan(bytes: Uint8Array, start: number, end: number, symbols: boolean, most: number): boolean {
    this.count = 0;
    let unspaced = false;
    let at = isNull(bytes, start, end) ? end : start;
    while (at < end && this.count < most) {
      at = this.#scanAscii(bytes, at, end, symbols, most);
      unspaced ||= this.count > 0 && this.roles[this.count - 1] === UNSPACED;
    }
    return unspaced;
  }

  /** Reads up to the end of the first token that is not all ASCII, and returns where to resume. */
  #scanAscii(bytes: Uint8Array, from: number, end: number, symbols: boolean, most: number): number {
    if (this.count + end - from > this.roles.length) this.#grow(this.count + end - from);
    const { keys, spans, roles } = this;
    let count = this.count;
    for (let at = from; at < end && count < most; at++) {
      const first = at;
      let high = HIGH_SEED;
      let low = LOW_SEED;
      let byte = bytes[at];
      for (let lower = ASCII_WORD[byte]; lower !== 0; lower = ASCII_WORD[byte]) {
        high = Math.imul(high ^ lower, HIGH_PRIME);
        low = Math.imul((low + lower) | 0, LOW_PRIME);
        byte = ++at < end ? bytes[at] : 0;
      }
      if (byte >= 128) {
        this.count = count;
        return this.#finishToken(bytes, first, at, end, high, low, symbols);
      }
      if (at > first) {
        keys[2 * count] = mix(high ^ (low >>> 9));
        keys[2 * count + 1] = low;
        spans[2 * count] = first;
        spans[2 * count + 1] = at;
        roles[count++] = LETTER;
      }
      if (symbols && byte > 32 && byte < 127) {
        keys[2 * count] = mix(byte);
        keys[2 * count + 1] = byte;
        spans[2 * count] = at;
        spans[2 * count + 1] = at + 1;
        roles[count++] = SYMBOL;
      }
    }
    this.count = count;
    return end;
  }

  /** Goes on with a token from its first byte that is not ASCII, and returns where to resume. */
  #finishToken(
    bytes: Uint8Array,
    first: number,
    from: number,
    end: number,
    highSoFar: number,
    lowSoFar: number,
    symbols: boolean,
  ): number {
    let high = highSoFar;
    let low = lowSoFar;
    let role = from > first ? LETTER : SPACE;
    let last = from > first ? ASCII_WORD[bytes[from - 1]] : 0;
    let at = from;
    while (at < end) {
      const lead = bytes[at];
      if (lead < 128) {
        last = ASCII_WORD[lead];
        if (last === 0 || role !== LETTER) break;
        high = Math.imul(high ^ last, HIGH_PRIME);
        low = Math.imul((low + last) | 0, LOW_PRIME);
        at++;
        continue;
      }
      const length = utf8Length(lead);
      const character = characterOf(codePointAt(bytes, at));
      const own = roleOf(character);
      if (role === SPACE) {
        if (own === SYMBOL && symbols) this.#pushSymbols(character, at, at + length);
        if (own !== LETTER && own !== UNSPACED) return at + length;
        role = own;
      } else if (own !== MARK && own !== SILENT && (own !== LETTER || role !== LETTER)) break;
      for (let part = firstPartOf(character), stop = part + partCountOf(character); part < stop; part++) {
        const code = codeOfPart(part);
        if (code > 0) {
          high = Math.imul(high ^ code, HIGH_PRIME);
          low = Math.imul((low + code) | 0, LOW_PRIME);
          last = code;
        } else high = (high + markHash(code, last)) | 0;
      }
      at += length;
    }
    this.#push(mix(high ^ (low >>> 9)), low, first, at, role);
    return at;
  }

  #pushSymbols(character: number, start: number, end: number): void {
    for (let part = firstPartOf(character), stop = part + partCountOf(character); part < stop; part++)
      this.#push(mix(codeOfPart(part)), codeOfPart(part), start, end, SYMBOL);
  }

  #push(high: number, low: number, start: number, end: number, role: number): void {
    if (this.count === this.roles.length) this.#grow(this.count + 1);
    const at = 2 * this.count;
    this.keys[at] = high;
    this.keys[at + 1] = low;
    this.spans[at] = start;
    this.spans[at + 1] = end;
    this.roles[this.count++] = role;
  }

  #grow(tokens: number): void {
    this.roles = withRoom(this.roles, tokens, this.count);
    this.keys = withRoom(this.keys, 2 * this.roles.length, 2 * this.count);
    this.spans = withRoom(this.spans, 2 * this.roles.length, 2 * this.count);
  }

  isPunctuation(bytes: Uint8Array, token: number): boolean {
    return this.roles[token] === SYMBOL && bytes[this.spans[2 * token]] < 128;
  }

  /** A token as it is shown. */
  spelling(bytes: Uint8Array, token: number): string {
    const written = decodeText(bytes, this.spans[2 * token], this.spans[2 * token + 1]);
    return tidy(written).toLowerCase().replaceAll("i\u0307", "i");
  }
}

function isNull(bytes: Uint8Array, start: number, end: number): boolean {
  return end - start === 4 && (bytes[start] | 32) === 0x6e && /null/i.test(decodeText(bytes, start, end));
}
