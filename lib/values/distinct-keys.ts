/** Drops the repeats from one text's keys. */
export class DistinctKeys {
  /** The positions of the keys that were kept. */
  positions = new Int32Array(0);
  #slots = new Int32Array(0);

  /** Takes `count` keys of one or two numbers each, and returns how many are distinct. */
  find(keys: Int32Array, count: number, width: 1 | 2): number {
    const size = 1 << (33 - Math.clz32(count));
    if (size > this.#slots.length) {
      this.#slots = new Int32Array(size);
      this.positions = new Int32Array(size / 2);
    }
    const slots = this.#slots.fill(-1, 0, size);
    const positions = this.positions;
    let distinct = 0;
    for (let position = 0; position < count; position++) {
      const high = keys[width * position];
      const low = keys[width * position + width - 1];
      let slot = high & (size - 1);
      let seen = slots[slot];
      while (seen >= 0 && (keys[width * seen] !== high || keys[width * seen + width - 1] !== low)) {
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
