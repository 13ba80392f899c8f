// Reads endless and oversized files, and prints how each is refused. limits.test.ts runs it under a capped heap.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { openTable } from "../../lib/formats/read.ts";
import { LIMITS } from "../../lib/limits.ts";
import { workbook } from "./workbook.ts";

function* endless(head, piece) {
  yield Buffer.from(head);
  for (let turn = 0; ; turn++) yield Buffer.from(typeof piece === "function" ? piece(turn) : piece);
}
const many = (text) => text.repeat(1 << 14);
const rows = "a,b\n1,x\n2,y\n";

/** A workbook whose index says that its last part unpacks to 300 MB. */
function swollenWorkbook() {
  const bytes = Buffer.from(workbook({ Data: [[randomBytes(400_000).toString("hex")]] }));
  bytes.writeUInt32LE(3e8, bytes.lastIndexOf("PK\x01\x02") + 24);
  return bytes;
}

const FILES = {
  "one line": endless("", many("word ")),
  "one row": endless(rows, many("x")),
  "one field": [Buffer.from(`${rows + "x".repeat(LIMITS.fieldBytes + 1)},y\n`)],
  "open quote": endless(`${rows}"`, many("1,x\n")),
  delimiters: endless(rows, many(",")),
  columns: [Buffer.from(`${Array.from({ length: LIMITS.columns + 1 }, (_, at) => `c${at}`)}\n`)],
  "document/a.txt": endless("", many("word\n")),
  gzip: endless(gzipSync(rows), gzipSync("1,x\n".repeat(1e6), { level: 9 })),
  "JSON depth": endless('{"a":', many("[")),
  "JSON string": endless('{"a":"', many("x")),
  "JSON keys": endless("", (turn) => `{"key${turn}": 1}\n`),
  "Parquet size": endless("PAR1\x15", many("0")),
  "Parquet group": [readFileSync(new URL("fixtures/swollen.parquet", import.meta.url))],
  "xlsx size": [swollenWorkbook()],
  "xlsx span": [workbook({ Data: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' })],
};

const listener = {
  badRow(error) {
    throw error;
  },
  notice() {},
};
const outcomes = {};
for (const [name, chunks] of Object.entries(FILES)) {
  const size = name === "Parquet size" ? LIMITS.parquetBytes + 1 : undefined;
  const open = async function* () {
    yield* chunks;
  };
  try {
    for await (const _ of openTable({ name, size, open }, {}).batches(listener));
    outcomes[name] = "read";
  } catch (error) {
    outcomes[name] = `${error.code} ${error.message}`;
  }
}
console.log(JSON.stringify(outcomes, null, 1));
