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

export interface Character {
  role: number;
  /** The folded code points; a mark's is negated. */
  codes: Int32Array;
}

const UNSPACED_SCRIPT =
  /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;
/** Word processors curl what a keyboard types. */
const TYPED = new Map(Object.entries({ "’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-" }));

function describe(code: number): Character {
  const written = String.fromCodePoint(code);
  const folded = TYPED.get(written) ?? fold(written);
  const codes = Int32Array.from(
    folded,
    (part) => (/\p{M}/u.test(part) ? -1 : 1) * (part.codePointAt(0) ?? 0),
  );
  return { role: roleOf(written, folded), codes };
}

function roleOf(written: string, folded: string): number {
  if (folded === "" || /[\ufe00-\ufe0f]/.test(written)) return SILENT;
  if (/[\s\p{Cc}\p{Cf}]/u.test(written)) return SPACE;
  if (!/[\p{L}\p{M}\p{N}]/u.test(written)) return SYMBOL;
  if (/^\p{M}/u.test(folded)) return MARK;
  return UNSPACED_SCRIPT.test(folded) ? UNSPACED : LETTER;
}

const PAGE = 256;
const pages: (Character | undefined)[][] = [];

/** Worked out once for each code point that is met. */
export function characterOf(code: number): Character {
  pages[code >>> 8] ??= new Array(PAGE).fill(undefined);
  const page = pages[code >>> 8];
  page[code & 255] ??= describe(code);
  return page[code & 255] as Character;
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
  const length = utf8Length(bytes[at]);
  let point = bytes[at] & (0xff >> (length + 1));
  for (let next = 1; next < length; next++) point = (point << 6) | (bytes[at + next] & 63);
  return Math.min(point, 0x10ffff);
}

const DOT_ABOVE = 0x307;
const LETTER_I = 0x69;

/** A mark is added to its letter's hash, so that the order in which marks were typed does not matter. */
export function markHash(negatedCode: number, letter: number): number {
  return negatedCode === -DOT_ABOVE && letter === LETTER_I ? 0 : mix(negatedCode);
}
