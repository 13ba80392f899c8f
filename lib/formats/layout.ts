import { BayesError, quote } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { columnKey } from "../values/fold.ts";
import { commonest, type Grid, rowCells } from "./grid.ts";
import type { Header } from "./header.ts";
import type { Reading } from "./source.ts";
import { tooManyColumns } from "./text-window.ts";

/** Which cells of a row are the table's columns. */
export interface Layout {
  columns: string[];
  headings: string[];
  /** For each column, its place in a row. */
  places: number[];
  /** The places with no name and no data: padding, which must stay empty. */
  padding: number[];
  /** How many cells the header has, and how many most rows have. */
  headerWidth: number;
  usualWidth: number;
  /** The last column always has a value, so an empty cell after it shows no shift. */
  endsFull: boolean;
}

export function layOut({ names, row, body }: Header, grid: Grid, { file, listener }: Reading): Layout {
  const line = row?.line;
  const written = row ? rowCells(grid, row.index) : names;
  const keys = names.map(columnKey);
  const lastNamed = keys.findLastIndex((key) => key !== "");
  const places: number[] = [];
  const padding: number[] = [];
  for (const [place, key] of keys.entries()) {
    const values = key === "" ? body.filter((row) => row.cells[place]).length : 0;
    // A few values past the last name have spilled out of their rows.
    const isColumn = key !== "" || values > (place > lastNamed ? body.length / 2 : 0);
    (isColumn ? places : padding).push(place);
  }
  if (places.length > LIMITS.columns) throw tooManyColumns(file, line);
  checkNames(names, file, line);

  const taken = new Set(keys);
  const columns = places.map((place) => {
    if (keys[place] !== "") return names[place];
    const name = unusedName(`column ${place + 1}`, taken);
    listener.notice(`column ${place + 1} has no name, so it is called ${quote(name)}.`, line);
    return name;
  });
  const last = places.at(-1) ?? 0;
  const usual = commonest(body.map((row) => row.cells.length)) ?? names.length;
  return {
    columns,
    headings: places.map((place) => written[place]),
    places,
    padding,
    headerWidth: names.length,
    usualWidth: usual > last ? usual : names.length,
    endsFull: body.every((row) => row.cells.length !== usual || row.cells[last] !== ""),
  };
}

export function checkNames(names: readonly string[], file: string, line?: number): void {
  const places = new Map<string, number>();
  for (const [place, name] of names.entries()) {
    const key = columnKey(name);
    const earlier = places.get(key);
    if (key !== "" && earlier !== undefined) {
      const message = `columns ${earlier + 1} and ${place + 1} have the same name, letter case aside. Rename or remove one.`;
      throw new BayesError("invalid_file", message, { file, line, column: name });
    }
    places.set(key, place);
  }
}

/** `name`, or `name_2`, `name_3`… if its key is taken. The result's key is added to `taken`. */
export function unusedName(name: string, taken: Set<string>): string {
  let unused = name;
  for (let copy = 2; taken.has(columnKey(unused)); copy++) unused = `${name}_${copy}`;
  taken.add(columnKey(unused));
  return unused;
}
