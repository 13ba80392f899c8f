import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { LIMITS } from "../../lib/limits.ts";
import { join, read } from "./support.ts";

test("input past each limit is refused within a 64 MB heap", () => {
  const script = fileURLToPath(new URL("oversized.ts", import.meta.url));
  const outcomes = JSON.parse(
    execFileSync(process.execPath, ["--max-old-space-size=64", script], { encoding: "utf8" }),
  );
  const refused = (cause) => expect.stringMatching(new RegExp(`^limit_exceeded .*${cause}`));
  expect(outcomes).toEqual({
    "one line": refused("row is longer"),
    "one row": refused("line 4: a row is longer"),
    "one field": refused("line 4: a value is longer"),
    "open quote": refused("line 4: .*quote is never closed"),
    delimiters: refused("columns"),
    columns: refused("columns"),
    "document/a.txt": refused("value is longer"),
    gzip: refused("times its size"),
    "JSON depth": refused("nested"),
    "JSON string": refused("row is longer"),
    "JSON keys": refused("different fields"),
    "Parquet size": refused("Split it"),
    "Parquet group": refused("row group"),
    "xlsx size": refused("unpack to"),
    "xlsx span": refused("stray cell"),
  });
});

test("input at the limits is read", async () => {
  const names = Array.from({ length: LIMITS.columns }, (_, at) => `c${at}`);
  const wide = await read(join([names, names.map((_, at) => at % 5), names.map((_, at) => at % 3)]));
  expect([wide.columns.length, wide.rows.length]).toEqual([LIMITS.columns, 2]);
  const text = "x".repeat(LIMITS.fieldBytes);
  for (const content of [`text,label\n"${text}",a\nb,c\n`, `{"text":"${text}"}\n{"text":"b"}`]) {
    expect((await read(content)).rows.map(([cell]) => cell.length)).toEqual([LIMITS.fieldBytes, 1]);
  }
});
