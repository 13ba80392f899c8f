/** Numbers 64-bit keys from 0 in the order of their arrival. The high half must be well mixed. */
export class KeyTable {
  size = 0;
  /** The high and the low half of each key, by its number. */
  keys: Int32Array;
  /** A key's number plus one, or zero. */
  #slots: Int32Array;

  constructor(expected = 4) {
    const capacity = 2 ** Math.ceil(Math.log2(Math.max(expected, 4)));
    this.keys = new Int32Array(2 * capacity);
    this.#slots = new Int32Array(2 * capacity);
  }

  static of(keys: Int32Array): KeyTable {
    const table = new KeyTable(keys.length / 2);
    table.keys.set(keys);
    table.size = keys.length / 2;
    table.#placeAll();
    return table;
  }

  /** The key's number, or -1. */
  find(high: number, low: number): number {
    return this.#slots[this.#slotOf(high, low)] - 1;
  }

  /** The key's number; a new key gets `size`. */
  add(high: number, low: number): number {
    const slot = this.#slotOf(high, low);
    const found = this.#slots[slot];
    return found === 0 ? this.#insert(slot, high, low) : found - 1;
  }

  clear(): void {
    this.size = 0;
    this.#slots.fill(0);
  }

  #slotOf(high: number, low: number): number {
    const slots = this.#slots;
    const keys = this.keys;
    const mask = slots.length - 1;
    for (let slot = high & mask; ; slot = (slot + 1) & mask) {
      const at = 2 * slots[slot];
      if (at === 0 || (keys[at - 2] === high && keys[at - 1] === low)) return slot;
    }
  }

  #insert(slot: number, high: number, low: number): number {
    const id = this.size++;
    const full = 2 * id === this.keys.length;
    if (full) {
      const keys = new Int32Array(4 * id);
      keys.set(this.keys);
      this.keys = keys;
      this.#slots = new Int32Array(4 * id);
    }
    this.keys[2 * id] = high;
    this.keys[2 * id + 1] = low;
    if (full) this.#placeAll();
    else this.#slots[slot] = id + 1;
    return id;
  }

  #placeAll(): void {
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let id = 0; id < this.size; id++) {
      let slot = this.keys[2 * id] & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = id + 1;
    }
  }
}
