/**
 * Words and categories are known by a 64-bit hash, kept as two 32-bit halves, so that none needs a string.
 * Artifacts store these keys: changing anything here needs a new artifact format.
 */
export const HIGH_SEED = 0x811c9dc5 | 0;
export const LOW_SEED = 0x2545f491;
export const HIGH_PRIME = 0x01000193;
export const LOW_PRIME = 0x9e3779b1 | 0;

/** Spreads every bit of the input over the output, one to one. */
export function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return bits ^ (bits >>> 16);
}

/** A hash of two hashes, in which their order matters. */
export function combine(first: number, second: number): number {
  return mix((Math.imul(first, LOW_PRIME) + second) | 0);
}

export function hashText(text: string): [high: number, low: number] {
  let high = HIGH_SEED;
  let low = LOW_SEED;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    high = Math.imul(high ^ code, HIGH_PRIME);
    low = Math.imul((low + code) | 0, LOW_PRIME);
  }
  return [mix(high ^ (low >>> 9)), low];
}
