import { mix } from "../../values/hash.ts";
import { byPlace, byText, type LabelledRows } from "./column-counter.ts";
import { packCells, packedSize, type Sample } from "./sample.ts";

const ROW_COST = 16;
/** Long or wide rows must not leave too few in the sample; their bytes still count. */
const HIGHEST_CELLS_COST = 2000;
const BYTES_A_COST = 24;
const NO_CUTOFF = 2 ** 53;
const POOL_BYTES = 2 ** 20;

interface Row {
  id: number;
  cost: number;
  weight: number;
  copies: number;
  file: string;
  line: number;
  lastFile: string;
  layout: readonly string[];
  pool: Uint8Array;
  start: number;
  end: number;
}

/**
 * Keeps, for each class, the distinct rows with the lowest hashes, within a budget that the classes share
 * evenly. More data can only lower a class's cutoff, so the order of rows and of merges does not matter,
 * and a kept row has all its copies counted.
 */
export class Sampler {
  readonly #budget: number;
  readonly #byClass: Map<number, Row>[] = [];
  readonly #cutoffs: number[] = [];
  #cost = 0;
  #pool = new Uint8Array(0);
  #used = 0;

  constructor(budget: number) {
    this.#budget = budget;
  }

  /** Keeps the cells at `positions`, which are those of the columns in `layout`. */
  offer(rows: LabelledRows, layout: readonly string[], positions: Int32Array): void {
    const { batch, file, labels, weights, hashes, costs } = rows;
    this.#reserve(rows.classCount);
    for (let row = 0; row < batch.rows; row++) {
      const label = labels[row];
      if (label < 0) continue;
      const id = rowId(hashes, row);
      if (id >= this.#cutoffs[label]) continue;
      const known = this.#byClass[label].get(id);
      if (known) {
        known.weight += weights[row];
        known.copies++;
        known.lastFile = file;
        continue;
      }
      const start = this.#claim(packedSize(batch, row, positions));
      const pool = this.#pool;
      const end = packCells(batch, row, positions, pool, start);
      const cost =
        ROW_COST +
        Math.max(Math.min(costs[row], HIGHEST_CELLS_COST), Math.floor((end - start) / BYTES_A_COST));
      const line = batch.lines[row];
      this.#keep(label, {
        id,
        cost,
        weight: weights[row],
        copies: 1,
        file,
        line,
        lastFile: file,
        layout,
        pool,
        start,
        end,
      });
    }
    this.#pruneWhenFull();
  }

  merge(part: Sample, classOf: readonly number[], classCount: number): void {
    this.#reserve(classCount);
    classOf.forEach((own, label) => {
      this.#cutoffs[own] = Math.min(this.#cutoffs[own], part.cutoffs[label]);
    });
    for (let index = 0; index < part.ids.length; index++) {
      const label = classOf[part.labels[index]];
      if (part.ids[index] >= this.#cutoffs[label]) continue;
      const row: Row = {
        id: part.ids[index],
        cost: part.costs[index],
        weight: part.weights[index],
        copies: part.copies[index],
        file: part.fileNames[part.files[index]],
        line: part.lines[index],
        lastFile: part.fileNames[part.lastFiles[index]],
        layout: part.layoutKeys[part.layouts[index]],
        pool: part.bytes,
        start: part.offsets[index],
        end: part.offsets[index + 1],
      };
      const known = this.#byClass[label].get(row.id);
      if (!known) {
        this.#keep(label, row);
        continue;
      }
      const first = byPlace(known, row) <= 0 ? known : row;
      const lastFile = byText(known.lastFile, row.lastFile) > 0 ? known.lastFile : row.lastFile;
      Object.assign(known, first, {
        lastFile,
        weight: known.weight + row.weight,
        copies: known.copies + row.copies,
      });
    }
    this.#pruneWhenFull();
  }

  finish(classOrder: readonly number[]): Sample {
    this.#reserve(classOrder.length);
    const byClass = this.#prune();
    const rows = classOrder.flatMap((label) => byClass[label]);
    const files = new Set<string>();
    for (const { file, lastFile } of rows) files.add(file).add(lastFile);
    const fileNames = [...files].sort(byText);
    const fileIndex = new Map(fileNames.map((file, index) => [file, index]));
    const layouts = numberLayouts(rows);
    const floats = (field: (row: Row) => number) => new Float64Array(rows.map(field));
    const integers = (field: (row: Row) => number) => new Int32Array(rows.map(field));
    const bytes = gather(rows);
    return {
      cutoffs: Float64Array.from(classOrder, (label) => this.#cutoffs[label]),
      ids: floats(({ id }) => id),
      labels: new Int32Array(classOrder.flatMap((label, rank) => byClass[label].map(() => rank))),
      costs: integers(({ cost }) => cost),
      weights: floats(({ weight }) => weight),
      copies: floats(({ copies }) => copies),
      fileNames,
      files: integers(({ file }) => fileIndex.get(file) ?? 0),
      lines: floats(({ line }) => line),
      lastFiles: integers(({ lastFile }) => fileIndex.get(lastFile) ?? 0),
      layoutKeys: layouts.keys,
      layouts: integers(({ layout }) => layouts.indexOf.get(layout) ?? 0),
      bytes,
      offsets: new Int32Array([...rows.map(({ start }) => start), bytes.length]),
    };
  }

  #reserve(classCount: number): void {
    while (this.#byClass.length < classCount) {
      this.#byClass.push(new Map());
      this.#cutoffs.push(NO_CUTOFF);
    }
  }

  #claim(size: number): number {
    if (this.#used + size > this.#pool.length) {
      this.#pool = new Uint8Array(Math.max(size, Math.min(4 * this.#pool.length + 256, POOL_BYTES)));
      this.#used = 0;
    }
    this.#used += size;
    return this.#used - size;
  }

  #keep(label: number, row: Row): void {
    this.#byClass[label].set(row.id, row);
    this.#cost += row.cost;
  }

  #pruneWhenFull(): void {
    // Gathering frees the pools that dropped rows were in.
    if (this.#cost > 1.75 * this.#budget) gather(this.#prune().flat());
  }

  /** Returns each class's rows in the order of their ids. */
  #prune(): Row[][] {
    const wanted = this.#byClass.map((rows, label) => {
      if (this.#cutoffs[label] !== NO_CUTOFF) return Number.POSITIVE_INFINITY;
      let cost = 0;
      for (const row of rows.values()) cost += row.cost;
      return cost;
    });
    const allowance = evenShare(this.#budget, wanted);
    this.#cost = 0;
    return this.#byClass.map((rows, label) => {
      const kept: Row[] = [];
      let cost = 0;
      for (const id of new Float64Array(rows.keys()).sort()) {
        const row = rows.get(id) as Row;
        if (kept.length > 0 && cost + row.cost > allowance)
          this.#cutoffs[label] = Math.min(this.#cutoffs[label], id);
        if (id >= this.#cutoffs[label]) rows.delete(id);
        else {
          cost += row.cost;
          kept.push(row);
        }
      }
      this.#cost += cost;
      return kept;
    });
  }
}

/** 52 bits, which a float holds exactly. */
export function rowId(hashes: Int32Array, row: number): number {
  const high = mix(hashes[2 * row] ^ mix(hashes[2 * row + 1]));
  return (high >>> 0) * 2 ** 20 + (hashes[2 * row + 1] >>> 12);
}

export function isWhole({ cutoffs }: Sample): boolean {
  return cutoffs.every((cutoff) => cutoff === NO_CUTOFF);
}

/** The most that anyone may have, when what the modest leave goes to the rest. */
export function evenShare(budget: number, wanted: readonly number[]): number {
  let left = budget;
  const rising = wanted.toSorted((a, b) => (a < b ? -1 : Number(a > b)));
  for (const [served, amount] of rising.entries()) {
    const share = left / (rising.length - served);
    if (amount > share) return share;
    left -= amount;
  }
  return Number.POSITIVE_INFINITY;
}

/** Moves the rows' cells into one new pool. */
function gather(rows: Row[]): Uint8Array {
  const pool = new Uint8Array(rows.reduce((size, { start, end }) => size + end - start, 0));
  let at = 0;
  for (const row of rows) {
    pool.set(row.pool.subarray(row.start, row.end), at);
    row.pool = pool;
    row.end = at + row.end - row.start;
    row.start = at;
    at = row.end;
  }
  return pool;
}

function numberLayouts(rows: readonly Row[]) {
  const keys: (readonly string[])[] = [];
  const byContent = new Map<string, number>();
  const indexOf = new Map<readonly string[], number>();
  for (const { layout } of rows) {
    if (indexOf.has(layout)) continue;
    const content = JSON.stringify(layout);
    if (!byContent.has(content)) byContent.set(content, keys.push(layout) - 1);
    indexOf.set(layout, byContent.get(content) ?? 0);
  }
  return { keys, indexOf };
}
