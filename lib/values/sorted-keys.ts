import { FEATURE_BITS } from "./text-features.ts";

/** Finds a key's position among rising, evenly spread keys. It is ready after one pass, which a cold start needs. */
export class SortedKeys {
  readonly #keys: Int32Array;
  readonly #mask: number;
  readonly #shift: number;
  /** Where the keys with each value of the top bits begin. */
  readonly #starts: Int32Array;

  /** `buckets`, unless zero, is the size of a smaller hash space that the keys were folded into. */
  constructor(keys: Int32Array, buckets: number) {
    this.#keys = keys;
    this.#mask = (buckets || 2 ** FEATURE_BITS) - 1;
    const shift = Math.max(Math.clz32(keys.length) - Math.clz32(this.#mask), 0);
    const starts = new Int32Array((this.#mask >>> shift) + 2);
    for (let index = 0; index < keys.length; index++) starts[(keys[index] >>> shift) + 1]++;
    for (let top = 1; top < starts.length; top++) starts[top] += starts[top - 1];
    this.#shift = shift;
    this.#starts = starts;
  }

  /** Writes each key's position, or -1. */
  findAll(wanted: Int32Array, count: number, into: Int32Array): void {
    const [keys, starts, mask, shift] = [this.#keys, this.#starts, this.#mask, this.#shift];
    if (keys.length === 0) {
      into.fill(-1, 0, count);
      return;
    }
    const last = keys.length - 1;
    // A first guess with no branch, so that the processor waits for many keys' memory at once.
    for (let index = 0; index < count; index++) {
      const key = wanted[index] & mask;
      const first = Math.min(starts[key >>> shift], last);
      into[index] = Math.min(first + ((keys[first] - key) >>> 31), last);
    }
    for (let index = 0; index < count; index++) {
      const key = wanted[index] & mask;
      let at = into[index];
      while (keys[at] < key && at < last) at++;
      into[index] = at | -Number(keys[at] !== key);
    }
  }
}
