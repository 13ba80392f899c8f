import type { SparseCounts } from "../../bayes/sparse-counts.ts";
import { SortedKeys } from "../../values/sorted-keys.ts";
import type { TextFeatures } from "../../values/text-features.ts";

/** One family's features, in the order of their keys, with their mass in each class. */
export interface FamilyCounts {
  keys: Int32Array;
  buckets: number;
  table: SparseCounts;
  /** Where features of a single text were dropped: 1 for those of just two, which leaving one out would drop. */
  frail?: Uint8Array;
}

/** A slot holds a key plus one, and its newest entry shifted past two bits that count its texts up to three. */
const SLOT = 2;

/**
 * Counts features that are too many for a grid of features by classes. Texts must come class by class, so
 * that a feature's entry for the present class, if it has one, is its newest.
 */
export class FamilyCounter {
  /** The features of all texts, and their amounts, added up. */
  occurrences = 0;
  total = 0;
  #slots = new Int32Array(SLOT * 1024);
  #features = 0;
  #entries = 0;
  #masses: Float64Array = new Float64Array(1024);
  /** The feature's entry before this one, or -1. */
  #earlier: Int32Array = new Int32Array(1024);
  #classes: Uint16Array = new Uint16Array(1024);
  #label = -1;
  #firstOfClass = 0;

  add({ keys, amounts, count }: TextFeatures, label: number, mass: number): void {
    if (label !== this.#label) [this.#label, this.#firstOfClass] = [label, this.#entries];
    this.#reserve(count);
    const [slots, masses, earlier, classes] = [this.#slots, this.#masses, this.#earlier, this.#classes];
    const mask = slots.length - SLOT;
    const firstOfClass = this.#firstOfClass;
    let entries = this.#entries;
    let total = 0;
    for (let index = 0; index < count; index++) {
      const stored = keys[index] + 1;
      let slot = (stored * SLOT) & mask;
      while (slots[slot] !== stored && slots[slot] !== 0) slot = (slot + SLOT) & mask;
      const texts = slots[slot + 1] & 3;
      let entry = texts === 0 ? -1 : slots[slot + 1] >> 2;
      if (entry < firstOfClass) {
        if (texts === 0) this.#features++;
        slots[slot] = stored;
        earlier[entries] = entry;
        classes[entries] = label;
        entry = entries++;
      }
      slots[slot + 1] = (entry << 2) | Math.min(texts + 1, 3);
      masses[entry] += mass * amounts[index];
      total += amounts[index];
    }
    this.#entries = entries;
    this.occurrences += mass * count;
    this.total += mass * total;
  }

  /** Past `mostWithSingles` features, those that only one text has are dropped. */
  finish(mostWithSingles: number): FamilyCounts {
    const [slots, masses, earlier] = [this.#slots, this.#masses, this.#earlier];
    const fewestTexts = this.#features > mostWithSingles ? 2 : 1;
    const found = new Int32Array(this.#features);
    let size = 0;
    for (let slot = 0; slot < slots.length; slot += SLOT) {
      if ((slots[slot + 1] & 3) >= fewestTexts) found[size++] = slots[slot] - 1;
    }
    const keys = found.slice(0, size).sort();
    const index = new SortedKeys(keys, 0);
    const states = new Int32Array(size);
    for (let slot = 0; slot < slots.length; slot += SLOT) {
      if ((slots[slot + 1] & 3) >= fewestTexts) states[index.find(slots[slot] - 1)] = slots[slot + 1];
    }
    const offsets = new Int32Array(size + 1);
    const classes = new Uint16Array(this.#entries - (this.#features - size));
    const counts = new Float64Array(classes.length);
    // Filled from the end, because each feature's entries are linked from the newest back.
    let to = classes.length;
    for (let feature = size - 1; feature >= 0; feature--) {
      offsets[feature + 1] = to;
      for (let entry = states[feature] >> 2; entry >= 0; entry = earlier[entry]) {
        classes[--to] = this.#classes[entry];
        counts[to] = masses[entry];
      }
    }
    const frail =
      fewestTexts === 2 ? new Uint8Array(states.map((state) => Number((state & 3) === 2))) : undefined;
    return { keys, buckets: 0, table: { offsets, classes, counts }, frail };
  }

  #reserve(count: number): void {
    if (this.#entries + count > this.#masses.length) {
      const length = 2 * (this.#entries + count);
      const [masses, earlier, classes] = [
        new Float64Array(length),
        new Int32Array(length),
        new Uint16Array(length),
      ];
      masses.set(this.#masses);
      earlier.set(this.#earlier);
      classes.set(this.#classes);
      [this.#masses, this.#earlier, this.#classes] = [masses, earlier, classes];
    }
    while (SLOT * (this.#features + count) > 0.6 * this.#slots.length) {
      const old = this.#slots;
      const slots = new Int32Array(2 * old.length);
      const mask = slots.length - SLOT;
      for (let from = 0; from < old.length; from += SLOT) {
        if (old[from] === 0) continue;
        let slot = (old[from] * SLOT) & mask;
        while (slots[slot] !== 0) slot = (slot + SLOT) & mask;
        slots[slot] = old[from];
        slots[slot + 1] = old[from + 1];
      }
      this.#slots = slots;
    }
  }
}
