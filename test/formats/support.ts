import { openTable } from "../../lib/formats/read.ts";
import { parseNumber } from "../../lib/values/number.ts";
import { cellText } from "../../lib/values/row-batch.ts";

/** Serves `content` through one reused buffer, as a source may. */
export function sourceOf(content, name = "data.csv", chunkSize = 1 << 16) {
  const bytes = Buffer.from(content);
  return {
    name,
    size: bytes.length,
    async *open() {
      const chunk = Buffer.alloc(chunkSize);
      for (let at = 0; at < bytes.length; at += chunkSize) {
        yield chunk.subarray(0, bytes.copy(chunk, 0, at, at + chunkSize));
      }
    },
  };
}

/** Reads a whole file. `rows` are trimmed cells, and `values` the same with numbers parsed. */
export async function read(content, { name, chunkSize, expected, standalone, ...settings } = {}) {
  const result = { columns: undefined, rows: [], values: [], lines: [], notices: [], bad: [] };
  const listener = {
    badRow(error) {
      if (result.bad.push(error) > (settings.maxBadRows ?? 0)) throw error;
    },
    notice: (message) => result.notices.push(message),
  };
  const table = openTable({ ...sourceOf(content, name, chunkSize), standalone }, settings, { expected });
  for await (const batch of table.batches(listener)) {
    result.columns = batch.columns;
    for (let row = 0; row < batch.rows; row++) {
      const cells = batch.columns.map((_, column) => cellText(batch, row, column).trim());
      result.rows.push(cells);
      result.values.push(cells.map((cell) => (Number.isNaN(numberIn(cell)) ? cell : numberIn(cell))));
      result.lines.push(batch.lines[row]);
    }
  }
  return result;
}

export function numberIn(text) {
  const bytes = new TextEncoder().encode(`7${text}7`);
  return parseNumber(bytes, 1, bytes.length - 1);
}

/** The error with which reading fails. */
export function refusal(content, options) {
  return read(content, options).then(
    ({ columns, rows }) => Promise.reject(new Error(`read ${rows.length} rows of ${columns}`)),
    (error) => error,
  );
}

export const COLUMNS = ["town", "length", "mass", "kind"];
export const ROWS = Array.from({ length: 24 }, (_, row) => [
  ["Köln", "İzmir", "Lyon"][row % 3],
  (305 + ((row * 37) % 90)) / 10,
  950 + ((row * 425) % 4000),
  row % 2 ? "cat" : "dog",
]);

export const join = (rows, delimiter = ",", end = "\n") =>
  rows.map((row) => row.join(delimiter) + end).join("");
export const CLEAN = join([COLUMNS, ...ROWS]);
