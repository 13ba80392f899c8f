import { decodeText } from "../values/row-batch.ts";

/** Rows of cells as a file has them, before anything is known of headers: rows may differ in width. */
export interface Grid {
  rows: number;
  bytes: Uint8Array;
  /** Start and end of each cell. */
  bounds: Int32Array;
  /** Row `r` is `bounds[offsets[r]..offsets[r + 1]]`. */
  offsets: Int32Array;
  lines: Uint32Array;
  /** No row follows. */
  last: boolean;
  commaFree?: boolean;
  numbersFrom?: number;
}

export function rowWidth(grid: Grid, row: number): number {
  return (grid.offsets[row + 1] - grid.offsets[row]) >> 1;
}

/** A row's cells as written. */
export function rowCells(grid: Grid, row: number): string[] {
  const cells: string[] = [];
  for (let at = grid.offsets[row]; at < grid.offsets[row + 1]; at += 2) {
    cells.push(decodeText(grid.bytes, grid.bounds[at], grid.bounds[at + 1]));
  }
  return cells;
}

/** Whether the cells at `bounds[from..to]` hold nothing but spaces. */
export function areBlank({ bytes, bounds }: Grid, from: number, to: number): boolean {
  for (let cell = from; cell < to; cell += 2) {
    for (let at = bounds[cell]; at < bounds[cell + 1]; at++) if (bytes[at] > 0x20) return false;
  }
  return true;
}

export function commonest(values: readonly number[]): number | undefined {
  const counts = new Map<number, number>();
  let best: number | undefined;
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  for (const [value, count] of counts)
    if (best === undefined || count > (counts.get(best) ?? 0)) best = value;
  return best;
}
