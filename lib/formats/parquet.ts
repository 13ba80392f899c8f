import { type FileMetaData, parquetMetadata, parquetScan, parquetSchema } from "hyparquet";
import { BayesError, quote } from "../errors.ts";
import { LIMITS, MIB } from "../limits.ts";
import { BatchBuilder } from "../values/batch-builder.ts";
import { isRecord, recordsToBatch, valueText } from "../values/records.ts";
import { type Chunks, collect } from "./chunks.ts";
import { withDecimalPoints } from "./decimal.ts";
import { checkNames } from "./layout.ts";
import { BATCH_CELLS, type FileBatch, inFile, type Reading } from "./source.ts";
import { fieldTooLong, tooManyColumns } from "./text-window.ts";

export async function* readParquet(chunks: Chunks, size: number | undefined, reading: Reading) {
  const { file } = reading;
  const message = `a Parquet file may be ${LIMITS.parquetBytes / MIB} MiB at most. Split it into several files.`;
  const bytes = await collect(
    chunks,
    LIMITS.parquetBytes,
    new BayesError("limit_exceeded", message, { file }),
    size,
  );
  yield* withDecimalPoints(readGroups(bytes.buffer, file), reading, "typed");
}

async function* readGroups(buffer: ArrayBuffer, file: string): AsyncIterable<FileBatch> {
  const { metadata, fields } = await decoding(file, () => {
    const metadata = parquetMetadata(buffer);
    // pandas stores a shuffled frame's row numbers as a last column.
    const fields = parquetSchema(metadata).children.filter(
      ({ element }) => !/^__index_level_\d+__$/.test(element.name),
    );
    return { metadata, fields };
  });
  const columns = fields.map(({ element }) => element.name);
  checkLimits(metadata, file);
  checkNames(columns, file);
  const isLightlyPacked = metadata.row_groups.every((group) =>
    group.columns.every(
      ({ meta_data }) => meta_data?.codec === "SNAPPY" || meta_data?.codec === "UNCOMPRESSED",
    ),
  );
  const compressors = isLightlyPacked ? undefined : (await import("hyparquet-compressors")).compressors;
  const scan = await decoding(file, () => parquetScan({ file: buffer, metadata, columns, compressors }));
  const singles = fields.map(({ element }) => element.type === "FLOAT");
  if (scan.ranges.length === 0) yield new BatchBuilder(columns, 0).finish(new Uint32Array(0));

  for (const range of scan.ranges) {
    const values: ArrayLike<unknown>[] = [];
    for (const column of columns)
      values.push(await decoding(file, () => scan.readColumn({ column, ...range })));
    const isNested = fields.some(
      (field, column) => field.children.length > 0 && Array.from(values[column]).some(isRecord),
    );
    for (let from = 0; from < range.rowEnd - range.rowStart; ) {
      const rows = batchRows(values, from, range.rowEnd - range.rowStart, file);
      const lines = new Uint32Array(rows).map((_, row) => range.rowStart + from + row + 1);
      yield isNested
        ? nestedBatch(columns, values, from, lines, file)
        : flatBatch(columns, values, singles, from, lines);
      from += rows;
    }
  }
}

/** How many rows make the next batch: a long value that a dictionary repeats takes its full length each time. */
function batchRows(values: ArrayLike<unknown>[], from: number, total: number, file: string): number {
  const lists = values.filter(Array.isArray);
  const end = Math.min(total, from + Math.ceil(BATCH_CELLS / values.length));
  let length = 0;
  for (let row = from; row < end; row++) {
    if (length > MIB) return row - from;
    for (const list of lists) {
      if (typeof list[row] !== "string") continue;
      if (list[row].length > LIMITS.fieldBytes) throw fieldTooLong(file);
      length += list[row].length;
    }
  }
  return end - from;
}

function flatBatch(
  columns: string[],
  values: ArrayLike<unknown>[],
  singles: boolean[],
  from: number,
  lines: Uint32Array,
) {
  const builder = new BatchBuilder(columns, lines.length);
  for (const [column, cells] of values.entries()) {
    for (let row = 0; row < lines.length; row++) {
      const value = cells[from + row];
      if (typeof value === "number")
        builder.setNumber(row, column, singles[column] ? asWritten(value) : value);
      else builder.set(row, column, typeof value === "string" ? value : valueText(value));
    }
  }
  return builder.finish(lines);
}

function nestedBatch(
  columns: string[],
  values: ArrayLike<unknown>[],
  from: number,
  lines: Uint32Array,
  file: string,
) {
  const records = Array.from(lines, (_, row) =>
    Object.fromEntries(columns.map((name, column) => [name, values[column][from + row]])),
  );
  try {
    return recordsToBatch(records, lines);
  } catch (error) {
    throw inFile(error, file);
  }
}

/** A 32-bit float as the short decimal that it was made from: 5.1, not 5.099999904632568. */
function asWritten(single: number): number {
  for (let scale = 1; scale <= 1e22; scale *= 10) {
    const decimal = Math.round(single * scale) / scale;
    if (Math.fround(decimal) === single) return decimal;
  }
  return single;
}

function checkLimits({ row_groups: groups }: FileMetaData, file: string): void {
  for (const { columns } of groups) {
    if (columns.length > LIMITS.columns) throw tooManyColumns(file);
    const sum = (key: "num_values" | "total_uncompressed_size") =>
      columns.reduce((total, { meta_data }) => total + Number(meta_data?.[key] ?? 0), 0);
    if (
      sum("num_values") > LIMITS.parquetGroupCells ||
      sum("total_uncompressed_size") > LIMITS.parquetGroupBytes
    ) {
      const message = `a row group holds more than ${LIMITS.parquetGroupCells} values or ${LIMITS.parquetGroupBytes / MIB} MiB. Write smaller ones (in pandas, row_group_size=50000).`;
      throw new BayesError("limit_exceeded", message, { file });
    }
  }
}

/** The file is in memory, so whatever the library throws is about its content. */
async function decoding<T>(file: string, decode: () => T | Promise<T>): Promise<T> {
  try {
    return await decode();
  } catch (error) {
    const message = `the Parquet data cannot be read (${quote((error as Error).message)}). Export it again, or as CSV.`;
    throw new BayesError("invalid_file", message, { file });
  }
}
