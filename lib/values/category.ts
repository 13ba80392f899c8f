import { fold, tidy } from "./fold.ts";
import { HIGH_PRIME, HIGH_SEED, hashText, LOW_PRIME, LOW_SEED, mix } from "./hash.ts";
import { decodeText } from "./row-batch.ts";

const DECIMAL = /^(-?(?:0|[1-9]\d*))\.(\d*?)0*$/;

/** Two cells are the same category when their keys are equal. A missing value's key is empty. */
export function categoryKey(text: string): string {
  // A full stop or a comma at the end is a slip of the hand.
  const folded = fold(tidy(text));
  const key = /[^.,;][.,;]$/.test(folded.slice(-2)) ? folded.slice(0, -1).trimEnd() : folded;
  if (key === "null") return "";
  // By the digits and not through a float, so that long codes and leading zeros stay apart.
  const decimal = key.length < 40 ? DECIMAL.exec(key) : null;
  if (!decimal) return key;
  return decimal[2] === "" ? decimal[1] : `${decimal[1]}.${decimal[2]}`;
}

/** For each byte: its lower case, or zero where `categoryKey` may do more than that to a cell. */
const PLAIN = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return /[!-~]/.test(character) && !/[.,;]/.test(character) ? character.toLowerCase().charCodeAt(0) : 0;
});

/** Writes the two halves of the hash of a cell's `categoryKey`. False when the value is missing. */
export function hashCategory(bytes: Uint8Array, start: number, end: number, into: Int32Array): boolean {
  // Codes come by the million, and need no string.
  let high = HIGH_SEED;
  let low = LOW_SEED;
  let at = start;
  for (; at < end && PLAIN[bytes[at]] !== 0; at++) {
    high = Math.imul(high ^ PLAIN[bytes[at]], HIGH_PRIME);
    low = Math.imul((low + PLAIN[bytes[at]]) | 0, LOW_PRIME);
  }
  if (at === end && end - start > "null".length) {
    into[0] = mix(high ^ (low >>> 9));
    into[1] = low;
    return true;
  }
  const key = categoryKey(decodeText(bytes, start, end));
  into.set(hashText(key));
  return key !== "";
}

/** A label as it is shown. 1.0 is 1, as a JSON number would have it. */
export function labelSpelling(text: string): string {
  return tidy(text).replace(/^(-?\d+)\.0+$/, "$1");
}

/** Finds the class that a written label names: by its spelling, and failing that regardless of case. */
export function classFinder(classes: readonly string[]): (label: string) => number | undefined {
  const bySpelling = new Map(classes.map((label, index) => [label, index]));
  const byKey = new Map(classes.map((label, index) => [categoryKey(label), index]));
  return (label) => bySpelling.get(labelSpelling(label)) ?? byKey.get(categoryKey(label));
}
