import Papa from "papaparse";

/** A glance at the start of a delimited file, to choose the label by. The service does the real reading. */
export interface Preview {
  /** Empty when the file is of another kind. */
  rows: string[][];
  isUtf8: boolean;
  /** Some text around letters that depend on the encoding. */
  accented: string;
}

const HEAD_BYTES = 256 * 1024;
const ROWS = 2000;
const SUGGESTED = 6;
const MOST_LIKELY_CLASSES = 200;
/** gzip, xlsx, Parquet, JSON, and anything else with a zero byte, as UTF-16 has. */
const NOT_DELIMITED = /^(.\ufffd|PK\W|PAR1|\s*[[{])|\0/s;

const ACCENTED = /.{0,12}\P{ASCII}.{0,12}/gu;

export async function previewOf(file: Blob, encoding?: string): Promise<Preview> {
  const bytes = await file.slice(0, HEAD_BYTES).arrayBuffer();
  // Streaming holds back a character that the cut has split.
  const decode = (name?: string) => new TextDecoder(name).decode(bytes, { stream: true });
  const asUtf8 = decode();
  const text = encoding ? decode(encoding) : asUtf8;
  if (NOT_DELIMITED.test(text)) return { rows: [], isUtf8: true, accented: "" };

  const { data } = Papa.parse<string[]>(text, { preview: ROWS, skipEmptyLines: "greedy" });
  const whole = file.size > HEAD_BYTES && data.length > 1 ? data.slice(0, -1) : data;
  const rows = whole.map((cells) => cells.map((cell) => cell.trim()));
  const accented = text.match(ACCENTED)?.slice(0, 3).join(" … ") ?? "";
  return { rows: rows[0]?.length > 1 ? rows : [], isUtf8: !asUtf8.includes("\ufffd"), accented };
}

/** A column's name does not come again and again among its values. */
export function startsWithData([first = [], ...rest]: string[][]): boolean {
  return first.some((cell, column) => cell !== "" && rest.filter((row) => row[column] === cell).length > 2);
}

/** A column's values, the commonest first. */
export function valuesOf(rows: string[][], column: number): string[] {
  const counts = new Map<string, number>();
  for (const { [column]: cell } of rows) if (cell) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([value]) => value);
}

/** A few columns whose values repeat, as answers do. Those at the table's edges, where labels mostly are, stay in. */
export function likelyLabels(rows: string[][], width: number): number[] {
  const most = Math.min(MOST_LIKELY_CLASSES, rows.length / 2);
  const isInner = (column: number) => Number(column > 0 && column < width - 1);
  return Array.from({ length: width }, (_, column) => ({ column, values: valuesOf(rows, column) }))
    .filter(({ values }) => values.length >= 2 && values.length <= most)
    .filter(({ values }) => values.length <= 12 || values.some((value) => Number.isNaN(Number(value))))
    .sort((a, b) => isInner(a.column) - isInner(b.column) || a.values.length - b.values.length)
    .slice(0, SUGGESTED)
    .sort((a, b) => a.values.length - b.values.length)
    .map(({ column }) => column);
}
