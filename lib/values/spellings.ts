import { HIGH_PRIME, HIGH_SEED, LOW_PRIME, LOW_SEED } from "./hash.ts";
import { KeyTable } from "./key-table.ts";

/** Numbers cells by their exact bytes, so that each distinct cell is decoded and folded only once. */
export class Spellings {
  readonly #table = new KeyTable();

  get size(): number {
    return this.#table.size;
  }

  /** A new spelling gets the next number. */
  numberOf(bytes: Uint8Array, start: number, end: number): number {
    let high = HIGH_SEED;
    let low = LOW_SEED;
    for (let at = start; at < end; at++) {
      const byte = bytes[at];
      high = Math.imul(high ^ byte, HIGH_PRIME);
      low = Math.imul((low + byte) | 0, LOW_PRIME);
    }
    return this.#table.add(high ^ (low >>> 15), low);
  }

  clear(): void {
    this.#table.clear();
  }
}
