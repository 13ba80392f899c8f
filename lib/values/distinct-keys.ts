/** Drops the repeats from one text's keys. */
export class DistinctKeys {
  /** The positions of the keys that were kept. */
  positions = new Int32Array(0);
  #slots = new Int32Array(0);

  /** Takes `count` keys as high and low halves, and returns how many are distinct. */
  find(keys: Int32Array, count: number): number {
    const size = 1 << (33 - Math.clz32(count));
    if (size > this.#slots.length) {
      this.#slots = new Int32Array(size);
      this.positions = new Int32Array(size / 2);
    }
    const slots = this.#slots.fill(-1, 0, size);
    const positions = this.positions;
    let distinct = 0;
    for (let position = 0; position < count; position++) {
      const high = keys[2 * position];
      const low = keys[2 * position + 1];
      let slot = high & (size - 1);
      let seen = slots[slot];
      while (seen >= 0 && (keys[2 * seen] !== high || keys[2 * seen + 1] !== low)) {
        slot = (slot + 1) & (size - 1);
        seen = slots[slot];
      }
      if (seen >= 0) continue;
      slots[slot] = position;
      positions[distinct++] = position;
    }
    return distinct;
  }
}
