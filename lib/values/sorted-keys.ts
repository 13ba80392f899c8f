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
    this.#mask = (buckets || 2 ** 30) - 1;
    const shift = Math.max(Math.clz32(keys.length) - Math.clz32(this.#mask), 0);
    const starts = new Int32Array((this.#mask >>> shift) + 2);
    for (let index = 0; index < keys.length; index++) starts[(keys[index] >>> shift) + 1]++;
    for (let top = 1; top < starts.length; top++) starts[top] += starts[top - 1];
    this.#shift = shift;
    this.#starts = starts;
  }

  /** The key's position, or -1. */
  find(key: number): number {
    const wanted = key & this.#mask;
    const top = wanted >>> this.#shift;
    for (let index = this.#starts[top], stop = this.#starts[top + 1]; index < stop; index++) {
      if (this.#keys[index] === wanted) return index;
    }
    return -1;
  }
}
