import type { SparseCounts } from "./sparse-counts.ts";

/** For each feature, its place in the list that is being summed. Any other value is stale, and harmless. */
let places = new Int32Array(0);

/**
 * One class's counts as a list, which is only appended to and, when it is full, summed in place. A table of
 * words by classes would be mostly empty, and every count in it a miss in the processor's cache.
 */
export class CountList {
  size = 0;
  features = new Int32Array(0);
  counts = new Float64Array(0);

  /** Makes room to append `more` entries, of features below `featureCount`. */
  reserve(more: number, featureCount: number): void {
    if (this.size + more <= this.features.length) return;
    this.sum(featureCount);
    // Summing again and again for little room would cost more than the memory.
    if (1.4 * (this.size + more) <= this.features.length) return;
    const { features, counts } = this;
    this.features = new Int32Array(2 * (this.size + more));
    this.counts = new Float64Array(this.features.length);
    this.features.set(features.subarray(0, this.size));
    this.counts.set(counts.subarray(0, this.size));
  }

  /** Leaves one entry for each feature. Counts add up in the order of their arrival, whenever this is called. */
  sum(featureCount: number): void {
    if (places.length < featureCount) places = new Int32Array(2 * featureCount);
    const { features, counts, size } = this;
    const placeOf = places;
    let kept = 0;
    for (let entry = 0; entry < size; entry++) {
      const feature = features[entry];
      const count = counts[entry];
      const place = Math.min(placeOf[feature], kept);
      // With no branch, since whether a feature is new cannot be foreseen: a new one is added to a zero.
      features[kept] = feature;
      counts[kept] = 0;
      const to = kept + (place - kept) * Number(features[place] === feature);
      counts[to] += count;
      placeOf[feature] = to;
      kept += Number(to === kept);
    }
    this.size = kept;
  }
}

/** Counts by feature and class while they grow: the first features in a table, any others in lists. */
export class GrowingCounts {
  /** The count of a feature below `stride` in a class is `cells[label * stride + feature]`. */
  cells = new Float64Array(0);
  stride = 0;
  readonly #mostInTable: number;
  readonly #lists: CountList[] = [];
  #classRoom = 0;
  #featureCount = 0;

  constructor(mostInTable: number) {
    this.#mostInTable = mostInTable;
  }

  reserve(features: number, classes: number): void {
    this.#featureCount = features;
    const wanted = Math.min(features, this.#mostInTable);
    if (wanted <= this.stride && classes <= this.#classRoom) return;
    const stride = Math.max(this.stride, Math.min(2 ** Math.ceil(Math.log2(wanted)), this.#mostInTable));
    const classRoom = classes > this.#classRoom ? Math.max(classes, 2 * this.#classRoom) : this.#classRoom;
    const cells = new Float64Array(stride * classRoom);
    for (let label = 0; label < this.#classRoom; label++) {
      for (let feature = 0; feature < this.stride; feature++)
        cells[label * stride + feature] = this.cells[label * this.stride + feature];
    }
    this.cells = cells;
    this.stride = stride;
    this.#classRoom = classRoom;
  }

  /** The class's list, with room to append `more` entries. */
  listOf(label: number, more: number): CountList {
    this.#lists[label] ??= new CountList();
    this.#lists[label].reserve(more, this.#featureCount);
    return this.#lists[label];
  }

  add(label: number, feature: number, count: number): void {
    if (feature < this.stride) {
      this.cells[label * this.stride + feature] += count;
      return;
    }
    const list = this.listOf(label, 1);
    list.features[list.size] = feature;
    list.counts[list.size++] = count;
  }

  /** Adds counts whose features and classes have other numbers here. */
  merge({ offsets, classes, counts }: SparseCounts, featureOf: Int32Array, classOf: readonly number[]): void {
    for (let feature = 0; feature < featureOf.length; feature++) {
      for (let entry = offsets[feature]; entry < offsets[feature + 1]; entry++) {
        this.add(classOf[classes[entry]], featureOf[feature], counts[entry]);
      }
    }
  }

  /** `rankOf` renumbers the features; `classOrder` lists the classes in their new order. */
  toSparse(rankOf: Int32Array, classOrder: readonly number[]): SparseCounts {
    const { cells, stride } = this;
    const inTable = Math.min(stride, rankOf.length);
    const next = new Int32Array(rankOf.length);
    const lists = classOrder.map((label) => this.#lists[label] ?? NO_ENTRIES);
    classOrder.forEach((label, rank) => {
      lists[rank].sum(rankOf.length);
      const { features, size } = lists[rank];
      for (let feature = 0; feature < inTable; feature++)
        next[feature] += Number(cells[label * stride + feature] > 0);
      for (let entry = 0; entry < size; entry++) next[features[entry]]++;
    });
    const offsets = new Int32Array(rankOf.length + 1);
    for (let feature = 0; feature < next.length; feature++) offsets[rankOf[feature] + 1] = next[feature];
    for (let rank = 0; rank < next.length; rank++) offsets[rank + 1] += offsets[rank];
    for (let feature = 0; feature < next.length; feature++) next[feature] = offsets[rankOf[feature]];
    const table = {
      offsets,
      classes: new Uint16Array(offsets[next.length]),
      counts: new Float64Array(offsets[next.length]),
    };
    const put = (feature: number, rank: number, count: number) => {
      table.classes[next[feature]] = rank;
      table.counts[next[feature]++] = count;
    };
    classOrder.forEach((label, rank) => {
      const { features, counts, size } = lists[rank];
      for (let feature = 0; feature < inTable; feature++) {
        if (cells[label * stride + feature] > 0) put(feature, rank, cells[label * stride + feature]);
      }
      for (let entry = 0; entry < size; entry++) put(features[entry], rank, counts[entry]);
    });
    return table;
  }
}

const NO_ENTRIES = new CountList();
