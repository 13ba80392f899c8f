import { withRoom } from "../../room.ts";
import { KeyTable } from "../../values/key-table.ts";
import { PACKING_ROOM } from "./sample.ts";

/** A kept row is this many numbers side by side; `Sample` says what they mean. */
export const FIELDS = 12;
export const ID = 0;
export const LABEL = 1;
export const COST = 2;
export const WEIGHT = 3;
export const COPIES = 4;
export const FILE = 5;
export const LINE = 6;
export const LAST_FILE = 7;
export const LAYOUT = 8;
/** Its cells are in `bytes` if this is 0, or else still in a merged part, counted from 1. */
export const PART = 9;
export const START = 10;
export const SIZE = 11;

/** Growing step by step would copy a large sample many times, and room that is never written takes no memory. */
const SMALL_BYTES = 2 ** 22;
const LARGE_BYTES = 2 ** 26;

/** The sampler's storage: no object a row, since hundreds of thousands come and go. */
export class KeptRows {
  fields = new Float64Array(4 * FIELDS);
  bytes = new Uint8Array(256);
  view = new DataView(this.bytes.buffer);
  readonly #index = new KeyTable();
  #used = 0;

  get size(): number {
    return this.#index.size;
  }

  /** Where the row's fields start. A new row's are zero, but for its id and label. */
  place(id: number, label: number): number {
    const known = this.#index.size;
    const row = this.#add(id, label);
    const at = row * FIELDS;
    if (row < known) return at;
    if (at === this.fields.length) this.fields = withRoom(this.fields, at + FIELDS);
    this.fields[at + ID] = id;
    this.fields[at + LABEL] = label;
    return at;
  }

  /** Gives a new row room for its cells, and returns where that starts in `bytes`. */
  claim(at: number, size: number): number {
    const needed = this.#used + size + PACKING_ROOM;
    if (needed > this.bytes.length) {
      this.bytes = withRoom(
        this.bytes,
        needed > SMALL_BYTES ? Math.max(needed, LARGE_BYTES) : needed,
        this.#used,
      );
      this.view = new DataView(this.bytes.buffer);
    }
    this.fields[at + START] = this.#used;
    this.fields[at + SIZE] = size;
    this.#used += size;
    return this.#used - size;
  }

  /** For each class, the places of its rows in the order of their ids. */
  byClass(classCount: number): Int32Array[] {
    const { fields, size } = this;
    // Ids are spread evenly, so dealing them into about as many piles as there are rows nearly sorts them.
    const ends = new Int32Array(classCount + 1);
    const highest = new Float64Array(classCount);
    for (let at = 0; at < size * FIELDS; at += FIELDS) {
      ends[fields[at + LABEL] + 1]++;
      highest[fields[at + LABEL]] = Math.max(highest[fields[at + LABEL]], fields[at + ID]);
    }
    const scales = highest.map((id, label) => (ends[label + 1] - 0.5) / (id + 1));
    for (let label = 0; label < classCount; label++) ends[label + 1] += ends[label];
    const pileOf = (at: number) =>
      ends[fields[at + LABEL]] + Math.floor(fields[at + ID] * scales[fields[at + LABEL]]);
    const next = new Int32Array(size + 1);
    for (let at = 0; at < size * FIELDS; at += FIELDS) next[pileOf(at) + 1]++;
    for (let pile = 0; pile < size; pile++) next[pile + 1] += next[pile];
    const starts = next.slice();
    const places = new Int32Array(size);
    for (let at = 0; at < size * FIELDS; at += FIELDS) {
      const pile = pileOf(at);
      let to = next[pile]++;
      for (; to > starts[pile] && fields[places[to - 1] + ID] > fields[at + ID]; to--)
        places[to] = places[to - 1];
      places[to] = at;
    }
    return Array.from({ length: classCount }, (_, label) => places.subarray(ends[label], ends[label + 1]));
  }

  /** Drops the rows whose ids reach their class's cutoff. */
  dropFrom(cutoffs: readonly number[]): void {
    const { fields, bytes, size } = this;
    this.#index.clear();
    this.#used = 0;
    for (let at = 0; at < size * FIELDS; at += FIELDS) {
      if (fields[at + ID] >= cutoffs[fields[at + LABEL]]) continue;
      const to = this.#add(fields[at + ID], fields[at + LABEL]) * FIELDS;
      const start = fields[at + START];
      for (let field = 0; field < FIELDS; field++) fields[to + field] = fields[at + field];
      if (fields[to + PART] === 0)
        bytes.copyWithin(this.claim(to, fields[to + SIZE]), start, start + fields[to + SIZE]);
    }
    fields.fill(0, this.size * FIELDS, size * FIELDS);
  }

  #add(id: number, label: number): number {
    // The id's low bits are the well mixed ones: its high bits are all below the cutoff.
    const high = Math.floor(id / 2 ** 32);
    return this.#index.add((id - high * 2 ** 32) | 0, high | (label << 20));
  }
}
