/** A slot holds a key's two halves and its number plus one, so that a lookup touches one place in memory. */
const SLOT = 3;
/** Small tables stay nearly empty: a collision costs a mispredicted branch, and their memory costs nothing. */
const SMALL = { keys: 1024, slotsAKey: 8 };

let misses = new Int32Array(0);

/** Numbers 64-bit keys from 0 in the order of their arrival. The high half must be well mixed. */
export class KeyTable {
  size = 0;
  #capacity = 0;
  #mask = 0;
  #slots = new Int32Array(0);

  constructor(expected = 0) {
    this.#allocate(2 ** Math.ceil(Math.log2(Math.max(expected, 2))));
  }

  /** `keys` are distinct, as high and low halves. */
  static of(keys: Int32Array): KeyTable {
    const table = new KeyTable(keys.length / 2);
    for (let at = 0; at < keys.length; at += 2) table.#place(keys[at], keys[at + 1], ++table.size);
    return table;
  }

  /** The key's number, or -1. */
  find(high: number, low: number): number {
    return this.#slots[this.#slotOf(high, low) + 2] - 1;
  }

  /** The key's number; a new key gets `size`. */
  add(high: number, low: number): number {
    const found = this.find(high, low);
    return found < 0 ? this.#insert(high, low) : found;
  }

  /** As `find`, for `count` keys given as high and low halves. */
  findAll(keys: Int32Array, count: number, into: Int32Array): void {
    const missed = this.#glance(keys, count, into);
    for (let index = 0; index < missed; index++) {
      const at = misses[index];
      into[at] = this.find(keys[2 * at], keys[2 * at + 1]);
    }
  }

  /** As `add`, likewise. */
  addAll(keys: Int32Array, count: number, into: Int32Array): void {
    const missed = this.#glance(keys, count, into);
    for (let index = 0; index < missed; index++) {
      const at = misses[index];
      into[at] = this.add(keys[2 * at], keys[2 * at + 1]);
    }
  }

  /**
   * Numbers the keys that are in their first slot, and lists the others in `misses`. With no branch that depends
   * on a slot, the processor waits for many of them at once.
   */
  #glance(keys: Int32Array, count: number, into: Int32Array): number {
    if (misses.length < count) misses = new Int32Array(2 * count);
    const [slots, mask, missed] = [this.#slots, this.#mask, misses];
    let size = 0;
    for (let index = 0; index < count; index++) {
      const at = SLOT * (keys[2 * index] & mask);
      const found = slots[at + 2] - 1;
      const unlike = (slots[at] ^ keys[2 * index]) | (slots[at + 1] ^ keys[2 * index + 1]) | (found >> 31);
      into[index] = found;
      missed[size] = index;
      size += (unlike | -unlike) >>> 31;
    }
    return size;
  }

  /** The high and the low half of each key, by its number. */
  keys(): Int32Array<ArrayBuffer> {
    const slots = this.#slots;
    const keys = new Int32Array(2 * this.size);
    for (let at = 0; at < slots.length; at += SLOT) {
      if (slots[at + 2] === 0) continue;
      keys[2 * slots[at + 2] - 2] = slots[at];
      keys[2 * slots[at + 2] - 1] = slots[at + 1];
    }
    return keys;
  }

  clear(): void {
    this.size = 0;
    this.#slots.fill(0);
  }

  #slotOf(high: number, low: number): number {
    const slots = this.#slots;
    const mask = this.#mask;
    for (let slot = high & mask; ; slot = (slot + 1) & mask) {
      const at = SLOT * slot;
      if (((slots[at] ^ high) | (slots[at + 1] ^ low)) === 0 || slots[at + 2] === 0) return at;
    }
  }

  #insert(high: number, low: number): number {
    if (this.size === this.#capacity) {
      const old = this.#slots;
      this.#allocate(2 * this.#capacity);
      for (let at = 0; at < old.length; at += SLOT)
        if (old[at + 2] !== 0) this.#place(old[at], old[at + 1], old[at + 2]);
    }
    this.#place(high, low, ++this.size);
    return this.size - 1;
  }

  #place(high: number, low: number, stored: number): void {
    const at = this.#slotOf(high, low);
    this.#slots[at] = high;
    this.#slots[at + 1] = low;
    this.#slots[at + 2] = stored;
  }

  #allocate(capacity: number): void {
    const slots = Math.max(2 * capacity, SMALL.slotsAKey * Math.min(capacity, SMALL.keys));
    this.#capacity = capacity;
    this.#mask = slots - 1;
    // Memory that is read before it is written costs the system twice as much to hand over.
    this.#slots = new Int32Array(SLOT * slots).fill(0);
  }
}
