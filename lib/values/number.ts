import { mayBeSpelledNumber, plainSpelling } from "./number-spelling.ts";
import { decodeText } from "./row-batch.ts";

const PLUS = 0x2b;
const COMMA = 0x2c;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const SPACE = 0x20;

/** Every power of ten that a double holds exactly. */
const POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const SIGNED_POWERS = Float64Array.from([...POWERS].flatMap((power) => [power, -power]));
const EXACT_DIGITS = 15;

/**
 * The number in `bytes[start..end]`, correctly rounded, or NaN when there is no finite one.
 * Beside plain notation it reads the spellings of `plainSpelling`, but not the ambiguous `1,234`.
 */
export function parseNumber(bytes: Uint8Array, start: number, end: number): number {
  // No number starts with an ASCII letter.
  if (start >= end || (bytes[start] - 0x41) >>> 0 < 0x3f) return Number.NaN;
  // Only short decimals are read here, so that the engine inlines this function. A sign is hard to predict, so
  // it takes no branch; a column's decimals are easy to predict, so the digits are read from the end.
  const negative = ((bytes[start] ^ MINUS) - 1) >>> 31;
  const first = start + negative;
  if (end - first > EXACT_DIGITS) return parseLong(bytes, start, end);
  let mantissa = 0;
  let digits = 0;
  let digit = 0;
  let at = end - 1;
  for (; at >= first; at--) {
    digit = bytes[at] - ZERO;
    if (digit >>> 0 >= 10) break;
    mantissa += digit * POWERS[digits++];
  }
  if (at < first) return digits === 0 ? Number.NaN : mantissa * SIGNED_POWERS[negative];
  if (digit !== POINT - ZERO || digits === 0) return parseLong(bytes, start, end);
  const divisor = SIGNED_POWERS[2 * digits + negative];
  for (at--; at >= first; at--) {
    digit = bytes[at] - ZERO;
    if (digit >>> 0 >= 10) return parseLong(bytes, start, end);
    mantissa += digit * POWERS[digits++];
  }
  return mantissa / divisor;
}

/** Padding, a plus sign, a decimal comma, an exponent and up to 21 digits, still with no string made. */
function parseLong(bytes: Uint8Array, start: number, end: number): number {
  while (start < end && bytes[start] <= SPACE) start++;
  while (start < end && bytes[end - 1] <= SPACE) end--;
  if (start === end) return Number.NaN;
  const negative = bytes[start] === MINUS;
  const first = negative || bytes[start] === PLUS ? start + 1 : start;

  let high = 0;
  let low = 0;
  let lowDigits = 0;
  let point = -1;
  let at = first;
  for (; at < end; at++) {
    const byte = bytes[at];
    if ((byte - ZERO) >>> 0 >= 10) {
      if (point >= 0 || (byte !== POINT && byte !== COMMA)) break;
      point = at;
    } else if (high < 1e14) {
      high = high * 10 + (byte - ZERO);
    } else {
      low = low * 10 + (byte - ZERO);
      lowDigits++;
    }
  }
  const decimals = point < 0 ? 0 : at - point - 1;
  const hasDigits = at - first > (point < 0 ? 0 : 1);
  const exponent = at === end ? 0 : parseExponent(bytes, at, end);
  if (!hasDigits || Number.isNaN(exponent)) return parseSpelled(bytes, start, end);
  if (point >= 0 && bytes[point] === COMMA) {
    const mayGroup = at === end && decimals === 3 && point - first <= 3 && bytes[first] !== ZERO;
    if (mayGroup || decimals === 0 || point === first) return parseSpelled(bytes, start, end);
  }

  let value = scale(high, low, lowDigits, exponent - decimals);
  if (Number.isNaN(value)) value = Number(decodeText(bytes, first, end).replace(",", "."));
  if (value === Number.POSITIVE_INFINITY) return Number.NaN;
  return negative ? -value : value;
}

function parseExponent(bytes: Uint8Array, start: number, end: number): number {
  if ((bytes[start] | 0x20) !== 0x65 || start + 1 === end) return Number.NaN;
  const sign = bytes[start + 1];
  const first = sign === MINUS || sign === PLUS ? start + 2 : start + 1;
  let exponent = first < end ? 0 : Number.NaN;
  for (let at = first; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit >>> 0 >= 10) return Number.NaN;
    exponent = exponent * 10 + digit;
  }
  return sign === MINUS ? -exponent : exponent;
}

/** `(high · 10^lowDigits + low) · 10^exponent`, correctly rounded, or NaN when that takes more precision. */
function scale(high: number, low: number, lowDigits: number, exponent: number): number {
  if (lowDigits > 6 || exponent < -22 || exponent > 22) return Number.NaN;
  if (lowDigits === 0) return exponent < 0 ? high / POWERS[-exponent] : high * POWERS[exponent];
  if (exponent > 0) return Number.NaN;

  // Python and JavaScript print 17 digits. The mantissa is exactly `head + tail`; divide it in two steps.
  const head = high * POWERS[lowDigits];
  const tail = productError(high, POWERS[lowDigits], head) + low;
  const divisor = POWERS[-exponent];
  const quotient = head / divisor;
  const product = quotient * divisor;
  const correction = (head - product - productError(quotient, divisor, product) + tail) / divisor;
  // A value too near the midpoint of two doubles rounds differently when nudged.
  const nudge = quotient * 1e-26;
  const value = quotient + (correction + nudge);
  return value === quotient + (correction - nudge) ? value : Number.NaN;
}

const SPLITTER = 2 ** 27 + 1;

/** What rounding took from `product = a · b` (Dekker's algorithm). */
function productError(a: number, b: number, product: number): number {
  const aHigh = a * SPLITTER - (a * SPLITTER - a);
  const bHigh = b * SPLITTER - (b * SPLITTER - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

function parseSpelled(bytes: Uint8Array, start: number, end: number): number {
  if (!mayBeSpelledNumber(bytes, start, end)) return Number.NaN;
  const value = Number(plainSpelling(decodeText(bytes, start, end)));
  return Number.isFinite(value) ? value : Number.NaN;
}

const MISSING = new Set([
  ...["", "null", "none", "nil", "undefined", "missing", "unknown", "\\n", "(null)", "(blank)"],
  ...["na", "n/a", "n.a.", "<na>", "nan", "-nan", "?", ".", "..", "-", "--", "---", "–", "—"],
  ...["#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"],
  ...["inf", "+inf", "-inf", "infinity", "+infinity", "-infinity"],
]);

/** Whether `text` is a usual way to write "no value" in a column of numbers. */
export function isMissingNumber(text: string): boolean {
  return MISSING.has(text.trim().toLowerCase());
}
