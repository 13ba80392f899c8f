import { withRoom } from "../../room.ts";

const DIGIT_BITS = { fewest: 4, most: 11 };

/** A radix sort that keeps equal keys in their order. It has no branch to guess, and reuses its buffers. */
export class KeySorter {
  /** The keys last sorted, with a -1 after them, and where each was. */
  keys = new Int32Array(0);
  places = new Int32Array(0);
  #spareKeys = new Int32Array(0);
  #sparePlaces = new Int32Array(0);
  readonly #next = new Int32Array(2 ** DIGIT_BITS.most + 1);

  /** The keys are not negative, and differ only in their lowest `bits`. */
  sort(keys: Int32Array, count: number, bits: number): void {
    this.keys = withRoom(this.keys, count + 1, 0);
    this.places = withRoom(this.places, count + 1, 0);
    this.#spareKeys = withRoom(this.#spareKeys, count + 1, 0);
    this.#sparePlaces = withRoom(this.#sparePlaces, count + 1, 0);
    this.keys.set(keys.subarray(0, count));
    const { places } = this;
    for (let place = 0; place < count; place++) places[place] = place;
    const affordable = Math.max(Math.min(32 - Math.clz32(count), DIGIT_BITS.most), DIGIT_BITS.fewest);
    const width = Math.ceil(bits / Math.ceil(bits / affordable));
    for (let shift = 0; shift < bits; shift += width) this.#deal(count, shift, (1 << width) - 1);
    this.keys[count] = -1;
  }

  #deal(count: number, shift: number, mask: number): void {
    const [keys, places, toKeys, toPlaces] = [this.keys, this.places, this.#spareKeys, this.#sparePlaces];
    const next = this.#next.fill(0, 0, mask + 2);
    for (let at = 0; at < count; at++) next[((keys[at] >> shift) & mask) + 1]++;
    for (let digit = 0; digit < mask; digit++) next[digit + 1] += next[digit];
    for (let at = 0; at < count; at++) {
      const to = next[(keys[at] >> shift) & mask]++;
      toKeys[to] = keys[at];
      toPlaces[to] = places[at];
    }
    [this.keys, this.places, this.#spareKeys, this.#sparePlaces] = [toKeys, toPlaces, keys, places];
  }
}
