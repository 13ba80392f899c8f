import type { SparseCounts } from "../../bayes/sparse-counts.ts";
import { withRoom } from "../../room.ts";
import { FEATURE_BITS, type TextFeatures } from "../../values/text-features.ts";
import { KeySorter } from "./key-sorter.ts";

/** One family's features, in the order of their keys, with their mass in each class. */
export interface FamilyCounts {
  keys: Int32Array;
  buckets: number;
  table: SparseCounts;
  /** Where features of a single text were dropped: 1 for those of just two, which leaving one out would drop. */
  frail?: Uint8Array;
}

/** A pile is sorted within the processor's cache, and all piles' ends fit there too. */
const PILES = { size: 4096, most: 256 };

/** The occurrences of the features whose keys start with the same bits, in the order of their arrival. */
class Pile {
  size = 0;
  keys: Int32Array;
  masses: Float32Array;
  labels: Uint16Array;

  constructor(keys: Int32Array, masses: Float32Array, labels: Uint16Array) {
    this.keys = keys;
    this.masses = masses;
    this.labels = labels;
  }

  grow(): void {
    this.keys = withRoom(this.keys, this.size + 1);
    this.masses = withRoom(this.masses, this.size + 1);
    this.labels = withRoom(this.labels, this.size + 1);
  }
}

/**
 * Counts features by sorting them. Most pairs of words occur once, so a hash table of them would be huge, and
 * every count in it a wait for memory. Texts must come class by class.
 */
export class FamilyCounter {
  /** The features of all texts, and their amounts, added up. */
  occurrences = 0;
  total = 0;
  readonly #piles: Pile[];
  /** The bits of a key that do not choose its pile. */
  readonly #bits: number;

  /** `expected`: roughly how many features all the texts have. */
  constructor(expected: number) {
    const pileBits = Math.ceil(Math.log2(Math.max(Math.min(expected / PILES.size, PILES.most), 1)));
    this.#bits = FEATURE_BITS - pileBits;
    const room = Math.ceil(expected / 2 ** pileBits);
    // Piles start as parts of large arrays, of which the system hands over only what gets used.
    const all = room << pileBits;
    const [keys, masses, labels] = [new Int32Array(all), new Float32Array(all), new Uint16Array(all)];
    this.#piles = Array.from({ length: 2 ** pileBits }, (_, pile) => {
      const [from, to] = [pile * room, (pile + 1) * room];
      return new Pile(keys.subarray(from, to), masses.subarray(from, to), labels.subarray(from, to));
    });
  }

  add({ keys, amounts, count }: TextFeatures, label: number, mass: number): void {
    const [piles, bits] = [this.#piles, this.#bits];
    let total = 0;
    for (let index = 0; index < count; index++) {
      const pile = piles[keys[index] >> bits];
      if (pile.size === pile.keys.length) pile.grow();
      const at = pile.size++;
      pile.keys[at] = keys[index];
      pile.masses[at] = mass * amounts[index];
      pile.labels[at] = label;
      total += amounts[index];
    }
    this.occurrences += mass * count;
    this.total += mass * total;
  }

  /** Past about `mostWithSingles` features, those that only one text has are dropped. */
  finish(mostWithSingles: number): FamilyCounts {
    const piles = this.#piles;
    const sorter = new KeySorter();
    const writer = new CountsWriter(piles.reduce((total, { size }) => total + size, 0));
    let keepsSingles: boolean | undefined;
    for (const pile of piles) {
      sorter.sort(pile.keys, pile.size, this.#bits);
      // Keys are spread evenly, so the first pile tells how many there are.
      keepsSingles ??= distinctIn(sorter.keys, pile.size) * piles.length <= mostWithSingles;
      writer.write(pile, sorter, keepsSingles);
    }
    return writer.finish(keepsSingles === true);
  }
}

function distinctIn(sorted: Int32Array, count: number): number {
  let distinct = 0;
  for (let at = 0; at < count; at++) distinct += Number(sorted[at] !== sorted[at + 1]);
  return distinct;
}

/** Its arrays have room for every occurrence; the part that is never written takes no memory. */
class CountsWriter {
  #features = 0;
  #entries = 0;
  readonly #keys: Int32Array;
  readonly #frail: Uint8Array;
  readonly #table: SparseCounts;

  constructor(most: number) {
    this.#keys = new Int32Array(most);
    this.#frail = new Uint8Array(most);
    this.#table = {
      offsets: new Int32Array(most + 1),
      classes: new Uint16Array(most),
      counts: new Float64Array(most),
    };
  }

  /** Each occurrence writes its feature and its entry; the last of either moves on. */
  write({ size, masses, labels }: Pile, { keys: sorted, places }: KeySorter, keepsSingles: boolean): void {
    const [keys, frail] = [this.#keys, this.#frail];
    const { offsets, classes, counts } = this.#table;
    const fewestTexts = keepsSingles ? 1 : 2;
    let features = this.#features;
    let entries = this.#entries;
    let texts = 0;
    let mass = 0;
    for (let at = 0; at < size; at++) {
      const label = labels[places[at]];
      const endsFeature = Number(sorted[at] !== sorted[at + 1]);
      const endsEntry = endsFeature | Number(label !== labels[places[Math.min(at + 1, size - 1)]]);
      const isKept = 1 - (endsFeature & Number(++texts < fewestTexts));
      mass += masses[places[at]];
      classes[entries] = label;
      counts[entries] = mass;
      entries += endsEntry & isKept;
      keys[features] = sorted[at];
      frail[features] = Number(texts === 2);
      offsets[features + 1] = entries;
      features += endsFeature & isKept;
      mass *= 1 - endsEntry;
      texts &= endsFeature - 1;
    }
    this.#features = features;
    this.#entries = entries;
  }

  finish(keptSingles: boolean): FamilyCounts {
    const { offsets, classes, counts } = this.#table;
    return {
      keys: this.#keys.subarray(0, this.#features),
      buckets: 0,
      table: {
        offsets: offsets.subarray(0, this.#features + 1),
        classes: classes.subarray(0, this.#entries),
        counts: counts.subarray(0, this.#entries),
      },
      frail: keptSingles ? undefined : this.#frail.subarray(0, this.#features),
    };
  }
}
