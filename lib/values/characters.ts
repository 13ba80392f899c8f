import { withRoom } from "../room.ts";
import { fold } from "./fold.ts";
import { mix } from "./hash.ts";

export const SPACE = 1;
export const LETTER = 2;
export const MARK = 3;
/** A letter of a script that is written without spaces. */
export const UNSPACED = 4;
export const SYMBOL = 5;
/** Invisible, and no boundary between words. */
export const SILENT = 6;

const UNSPACED_SCRIPT =
  /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;
/** Word processors curl what a keyboard types. */
const TYPED = new Map(Object.entries({ "’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-" }));

function roleWhenFolded(written: string, folded: string): number {
  if (folded === "" || /[\ufe00-\ufe0f]/.test(written)) return SILENT;
  if (/[\s\p{Cc}\p{Cf}]/u.test(written)) return SPACE;
  if (!/[\p{L}\p{M}\p{N}]/u.test(written)) return SYMBOL;
  if (/^\p{M}/u.test(folded)) return MARK;
  return UNSPACED_SCRIPT.test(folded) ? UNSPACED : LETTER;
}

/** A character is one number: its role, how many folded code points it has, and where those start. */
const ROLE_BITS = 3;
const COUNT_BITS = 5;
/** Zero until it is met. The system hands over only the pages that get used. */
const characters = new Int32Array(0x110000);
let codes = new Int32Array(256);
let codeCount = 0;

export const characterOf = (code: number) => characters[code] || describe(code);
export const roleOf = (character: number) => character & (2 ** ROLE_BITS - 1);
export const firstPartOf = (character: number) => character >> (ROLE_BITS + COUNT_BITS);
export const partCountOf = (character: number) => (character >> ROLE_BITS) & (2 ** COUNT_BITS - 1);
/** A folded code point; a mark's is negated. */
export const codeOfPart = (part: number) => codes[part];

function describe(code: number): number {
  const written = String.fromCodePoint(code);
  const folded = TYPED.get(written) ?? fold(written);
  const role = roleWhenFolded(written, folded);
  const parts = role === SILENT ? [] : [...folded];
  characters[code] = (((codeCount << COUNT_BITS) | parts.length) << ROLE_BITS) | role;
  codes = withRoom(codes, codeCount + parts.length);
  for (const part of parts) codes[codeCount++] = (/\p{M}/u.test(part) ? -1 : 1) * (part.codePointAt(0) ?? 0);
  return characters[code];
}

/** For each byte: its lower case if it is an ASCII letter or digit, else zero. */
export const ASCII_WORD = Uint8Array.from({ length: 256 }, (_, byte) => {
  const lower = byte | 32;
  if (byte < 128 && lower >= 97 && lower <= 122) return lower;
  return byte >= 48 && byte <= 57 ? byte : 0;
});

export function utf8Length(lead: number): number {
  return lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

/** Of a character that is not ASCII. */
export function codePointAt(bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  const two = ((lead & 31) << 6) | (bytes[at + 1] & 63);
  if (lead < 0xe0) return two;
  const three = ((two << 6) | (bytes[at + 2] & 63)) & 0xffff;
  if (lead < 0xf0) return three;
  return Math.min(((three & 0x7fff) << 6) | (bytes[at + 3] & 63), 0x10ffff);
}

const DOT_ABOVE = 0x307;
const LETTER_I = 0x69;

/** A mark is added to its letter's hash, so that the order in which marks were typed does not matter. */
export function markHash(negatedCode: number, letter: number): number {
  return negatedCode === -DOT_ABOVE && letter === LETTER_I ? 0 : mix(negatedCode);
}
