import { BayesError, quote } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { BatchBuilder } from "./batch-builder.ts";
import { columnKey } from "./fold.ts";
import type { RowBatch } from "./row-batch.ts";

/**
 * Objects as rows. The columns are their keys, in the order first seen; `lines` defaults to 1, 2, 3…
 * The fields of a nested object are columns of their own, named `outer.inner`, and a list is its items as words.
 * An error's place holds the row's line and no file. `takesNumbers` marks the columns that may use `numbers`.
 */
export function recordsToBatch(
  records: readonly object[],
  lines?: ArrayLike<number>,
  takesNumbers?: NumberColumns,
): RowBatch {
  const numbers = new Uint32Array(records.length);
  for (let row = 0; row < numbers.length; row++) numbers[row] = lines ? lines[row] : row + 1;
  const batch = likeTheLast(records, numbers, takesNumbers) ?? ofAnyShape(records, numbers);
  lastColumns = batch.columns;
  return batch;
}

/** One for each of these columns that can do without the text of a number; nothing if none can. */
export type NumberColumns = (columns: readonly string[]) => Uint8Array | undefined;

let lastColumns: readonly string[] = [];

/** A caller's records are mostly flat, with the fields of its last ones, and those need no sorting out. */
function likeTheLast(
  records: readonly object[],
  lines: Uint32Array,
  takesNumbers?: NumberColumns,
): RowBatch | undefined {
  const columns = lastColumns;
  if (records.length === 0 || records.length * columns.length > LIMITS.cellsAtOnce) return undefined;
  if (Object.keys(records[0]).some((key, column) => key !== columns[column])) return undefined;
  const builder = new BatchBuilder(columns, records.length, takesNumbers?.(columns));
  for (let row = 0; row < records.length; row++) {
    const record = records[row] as Record<string, unknown>;
    let column = 0;
    for (const key in record) {
      const value = record[key];
      if (key !== columns[column] || (typeof value === "object" && value !== null)) return undefined;
      if (typeof value === "number") builder.setNumber(row, column++, value);
      else builder.set(row, column++, typeof value === "string" ? value : valueText(value));
    }
    if (column < columns.length) return undefined;
  }
  return builder.finish(lines);
}

function ofAnyShape(records: readonly object[], numbers: Uint32Array): RowBatch {
  const layout = new FieldColumns();
  // Cells wait here as (row, column) and value, because the batch's width is known only at the end.
  const places: number[] = [];
  const cells: (string | number)[] = [];
  const filledBy: number[] = [];
  let row = 0;

  function addFields(record: object, fields: Fields, depth: number): void {
    checkDepth(depth, numbers[row]);
    const keys = Object.keys(record);
    for (let position = 0; position < keys.length; position++) {
      const value = (record as Record<string, unknown>)[keys[position]];
      const field = fields.at(position, keys[position]);
      if (isRecord(value)) {
        field.nested ??= new Fields(`${field.name}.`);
        addFields(value, field.nested, depth + 1);
        continue;
      }
      if (field.column < 0) field.column = layout.columnOf(field.name, numbers[row]);
      const isReady = typeof value === "string" || (typeof value === "number" && Number.isFinite(value));
      const cell = isReady ? value : valueText(value, numbers[row], depth);
      if (cell === "") continue;
      if (filledBy[field.column] === row) throw repeatedField(field.name, numbers[row]);
      filledBy[field.column] = row;
      places.push(row, field.column);
      cells.push(cell);
    }
  }

  const fields = new Fields("");
  for (; row < records.length; row++) {
    addFields(records[row], fields, 1);
    layout.endRecord();
  }
  if (records.length * layout.names.length > LIMITS.cellsAtOnce) {
    const message = `${records.length} rows with ${layout.names.length} different fields between them are too many at once. Send fewer rows, or only the model's columns.`;
    throw new BayesError("limit_exceeded", message);
  }
  const builder = new BatchBuilder(layout.ordered(), records.length);
  for (let at = 0; at < cells.length; at++) {
    const cell = cells[at];
    const column = layout.placeOf(places[2 * at + 1]);
    if (typeof cell === "string") builder.set(places[2 * at], column, cell);
    else builder.setNumber(places[2 * at], column, cell);
  }
  return builder.finish(numbers);
}

const utf8 = new TextDecoder();

/** Any value as a cell. A date is written in ISO 8601, without the time when that is midnight. */
export function valueText(value: unknown, line?: number, depth = 1): string {
  if (typeof value === "number") return Number.isFinite(value) ? `${value}` : "";
  if (value === null || value === undefined) return "";
  if (typeof value !== "object") return String(value);
  if (value instanceof Date) {
    return Number.isNaN(value.getTime())
      ? ""
      : value.toISOString().replace(/T00:00:00\.000Z$|\.000(?=Z$)/, "");
  }
  if (value instanceof Uint8Array) return utf8.decode(value);
  checkDepth(depth + 1, line);
  return Object.values(value)
    .map((item) => valueText(item, line, depth + 1))
    .join(" ");
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  return !(Array.isArray(value) || value instanceof Date || ArrayBuffer.isView(value));
}

export function checkDepth(depth: number, line: number | undefined): void {
  if (depth <= LIMITS.jsonDepth) return;
  const message = `values are nested more than ${LIMITS.jsonDepth} deep. Flatten them.`;
  throw new BayesError("limit_exceeded", message, { line });
}

export function repeatedField(name: string, line: number): BayesError {
  const message = `two fields are named ${quote(name)}, letter case and spaces aside. Keep one.`;
  return new BayesError("invalid_request", message, { line });
}

interface Field {
  key: string;
  name: string;
  /** -1 until the field has held a cell. */
  column: number;
  nested?: Fields;
}

/** The keys met at one level of nesting. Most records repeat the keys of the one before, in order. */
class Fields {
  readonly #prefix: string;
  readonly #byKey = new Map<string, Field>();
  readonly #recent: Field[] = [];

  constructor(prefix: string) {
    this.#prefix = prefix;
  }

  at(position: number, key: string): Field {
    if (position < this.#recent.length && this.#recent[position].key === key) return this.#recent[position];
    let field = this.#byKey.get(key);
    if (field === undefined) {
      field = { key, name: this.#prefix + key, column: -1, nested: undefined };
      this.#byKey.set(key, field);
    }
    this.#recent[position] = field;
    return field;
  }
}

/** Numbers fields as they are first seen. The first record's last field stays last: it is the default label. */
export class FieldColumns {
  readonly names: string[] = [];
  readonly #byKey = new Map<string, number>();
  #last = -1;

  endRecord(): void {
    if (this.#last < 0) this.#last = this.names.length - 1;
  }

  /** Where a column stands in the batch. */
  placeOf(column: number): number {
    if (this.#last < 0 || column < this.#last) return column;
    return column === this.#last ? this.names.length - 1 : column - 1;
  }

  ordered(): string[] {
    const names = [...this.names];
    return this.#last < 0 ? names : names.concat(names.splice(this.#last, 1));
  }

  columnOf(name: string, line: number): number {
    const key = columnKey(name);
    const known = this.#byKey.get(key);
    if (known !== undefined) return known;
    if (this.names.length === LIMITS.columns) {
      const message = `there are more than ${LIMITS.columns} different fields. Leave some out.`;
      throw new BayesError("limit_exceeded", message, { line });
    }
    this.#byKey.set(key, this.names.length);
    return this.names.push(name) - 1;
  }
}
