import { KeyTable } from "./key-table.ts";

/** The keys of a column's words or categories. */
export interface Keys {
  /** High and low halves. */
  keys: Int32Array;
  /** Zero while every key is whole; past the bound, the size of the hash space that keys share. */
  buckets: number;
}

export class Vocabulary {
  readonly table: KeyTable;
  readonly buckets: number;
  readonly #highMask: number;
  readonly #lowMask: number;

  constructor({ keys, buckets }: Keys = { keys: new Int32Array(0), buckets: 0 }) {
    this.table = KeyTable.of(keys);
    this.buckets = buckets;
    this.#highMask = buckets - 1;
    this.#lowMask = buckets === 0 ? -1 : 0;
  }

  find(high: number, low: number): number {
    return this.table.find(high & this.#highMask, low & this.#lowMask);
  }

  add(high: number, low: number): number {
    return this.table.add(high & this.#highMask, low & this.#lowMask);
  }

  findAll(keys: Int32Array, count: number, into: Int32Array): void {
    this.table.findAll(this.#shared(keys, count), count, into);
  }

  addAll(keys: Int32Array, count: number, into: Int32Array): void {
    this.table.addAll(this.#shared(keys, count), count, into);
  }

  #shared(keys: Int32Array, count: number): Int32Array {
    if (this.buckets === 0) return keys;
    const shared = new Int32Array(2 * count);
    for (let at = 0; at < shared.length; at += 2) shared[at] = keys[at] & this.#highMask;
    return shared;
  }
}
