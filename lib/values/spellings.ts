import { LOW_PRIME, mix } from "./hash.ts";
import { KeyTable } from "./key-table.ts";
import { LANE_MASKS, laneAt, SECOND_LANE_MASKS } from "./lanes.ts";

/** Numbers cells by their exact bytes, so that each distinct cell is decoded and folded only once. */
export class Spellings {
  readonly #table = new KeyTable();

  get size(): number {
    return this.#table.size;
  }

  /** A new spelling gets the next number. */
  numberOf(bytes: Uint8Array, start: number, end: number): number {
    let high = 0;
    let low = Math.imul(end - start, LOW_PRIME);
    for (let at = start; at < end; at += 8) {
      const left = Math.min(end - at, 8);
      low = (mix(low ^ (laneAt(bytes, at) & LANE_MASKS[left])) + high) | 0;
      high = mix(((high ^ (laneAt(bytes, at + 4) & SECOND_LANE_MASKS[left])) + low) | 0);
    }
    return this.#table.add(high, low);
  }

  clear(): void {
    this.#table.clear();
  }
}
