import * as fc from "fast-check";
import { expect, test } from "vitest";
import { recordsToBatch } from "../../lib/values/records.ts";
import { cellText } from "../../lib/values/row-batch.ts";
import { COLUMNS, ROWS, read, refusal } from "./support.ts";

const RECORDS = ROWS.map((row) => Object.fromEntries(COLUMNS.map((name, column) => [name, row[column]])));
const lines = (records, end = "\n") => records.map((record) => JSON.stringify(record) + end).join("");

test.each([
  ["lines", lines(RECORDS)],
  ["a BOM, CRLF and blank lines", `\ufeff${lines(RECORDS, "\r\n\r\n")}`],
  ["commas after the lines", lines(RECORDS, ",\n")],
  ["an array", JSON.stringify(RECORDS)],
  ["an indented array after a comment", `// export\n${JSON.stringify(RECORDS, null, 2)}`],
  [
    "indented objects, as jq writes them",
    RECORDS.map((record) => JSON.stringify(record, null, 2)).join("\n"),
  ],
  ["escapes", lines(RECORDS).replaceAll("ö", "\\u00f6").replace("town", "t\\u006fwn")],
  [
    "numbers as text",
    lines(RECORDS.map((record) => ({ ...record, mass: record.mass.toLocaleString("en") }))),
  ],
])("%s", async (_, content) => {
  expect(await read(content, { name: "standard input" })).toMatchObject({
    columns: COLUMNS,
    values: ROWS,
    notices: [],
  });
});

test("a file's cells are those of the same objects in a request", async () => {
  const key = fc.constantFrom("a", "b", "ab", "é", 'q"', "__proto__", "");
  const scalar = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.integer(),
    fc.double(),
    fc.constantFrom(true, null, "a\nb"),
  );
  const value = fc.oneof(scalar, scalar, fc.array(scalar), fc.dictionary(key, scalar));
  const records = fc.array(fc.dictionary(key, value, { minKeys: 1 }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(records, fc.constantFrom(0, 1), async (records, indent) => {
      const content = JSON.stringify(records, null, indent);
      const batch = recordsToBatch(JSON.parse(content));
      const rows = records.map((_, row) =>
        batch.columns.map((_, column) => cellText(batch, row, column).trim()),
      );
      expect(await read(content, { name: "a.json" })).toMatchObject({ columns: batch.columns, rows });
    }),
    { numRuns: 500 },
  );
});

test("long identifiers keep their digits, and Python's NaN is missing", async () => {
  const { rows } = await read('{"id": 12345678901234567891, "a": NaN, "b": -Infinity, "c": "NaN"}\n');
  expect(rows).toEqual([["12345678901234567891", "", "", "NaN"]]);
});

test.each(["lines", "array"])("a long file as %s, with a field that comes late", async (form) => {
  const records = Array.from({ length: 30_000 }, (_, id) => ({
    id,
    text: `é\n"${"x".repeat(id % 31)}.`,
    ok: true,
    y: null,
  }));
  records.push({ id: -1, text: "", ok: false, y: "z", late: 1.5 });
  const result = await read(form === "lines" ? lines(records) : JSON.stringify(records));
  expect(result.columns).toEqual(["id", "text", "ok", "late", "y"]);
  expect(result.rows.pop()).toEqual(["-1", "", "false", "1.5", "z"]);
  expect(result.rows.map((cells) => cells.filter(Boolean)).join("|")).toBe(
    records
      .slice(0, -1)
      .map(({ id, text }) => `${id},${text},true`)
      .join("|"),
  );
  expect(result.lines.at(-1)).toBe(form === "lines" ? records.length : 1);
});

test.each([
  '{"town": "Lyon", "mass": 1',
  '{"town": "Ly',
  "{'town': 'Lyon'}",
  '{"town": "\\x"}',
  '{"junk": 1.}',
  "12",
  '["Lyon", 1]',
  "[1",
])("the line %s is refused, or skipped under maxBadRows", async (line) => {
  const content = `${lines(RECORDS.slice(0, 2)) + line}\n${lines(RECORDS.slice(2))}`;
  expect((await refusal(content)).message).toMatch(/line 3: .*JSON/);
  expect(await read(content, { maxBadRows: 1 })).toMatchObject({ columns: COLUMNS, values: ROWS });
});

test.each([
  ["an array that is cut between rows", JSON.stringify(RECORDS).slice(0, -1), /never closed/],
  [
    "an array that is cut in a row",
    JSON.stringify(RECORDS, null, 1).slice(0, 100),
    /line 10: the row is not valid JSON/,
  ],
  ["an array of arrays", JSON.stringify(ROWS), /must be a JSON object/],
  ["rows inside an object", JSON.stringify({ count: 24, data: RECORDS }), /one JSON object, not rows/],
  ["pandas' default", '{"a":{"0":1,"1":2},"y":{"0":"x","1":"z"}}', /orient="records"/],
  ["a list for each column", '{"a":[1,2],"y":["x","z"]}', /orient="records"/],
  ["a key twice", '{"a":1}\n{"a":1,"A":2}', /a.json, line 2: two fields are named "A"/],
])("%s is refused", async (_, content, message) => {
  expect((await refusal(content, { name: "a.json" })).message).toMatch(message);
});

test("a header in square brackets is not JSON", async () => {
  expect((await read("[id],[kind]\n1,a\n")).columns).toEqual(["[id]", "[kind]"]);
});
