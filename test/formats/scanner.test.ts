import { parse } from "csv-parse/sync";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { BayesError } from "../../lib/errors.ts";
import { rowCells } from "../../lib/formats/grid.ts";
import { Scanner } from "../../lib/formats/scanner.ts";
import { PADDING } from "../../lib/formats/text-window.ts";
import { read } from "./support.ts";

/** `FUZZ_SECONDS=150 npm test -- scanner` runs each property for that long. */
const seconds = Number(process.env.FUZZ_SECONDS ?? 0);
const timeout = 1000 * (2 * seconds + 120);

async function check(property, numRuns) {
  if (!seconds) return fc.assert(property, { numRuns });
  for (const until = Date.now() + 1000 * seconds; Date.now() < until; ) {
    await fc.assert(property, { numRuns, seed: Date.now() });
  }
}

/** Shows the scanner `chunkSize` more bytes at a time. */
function scan(content, dialect, chunkSize) {
  const source = Buffer.from(content);
  const text = { bytes: new Uint8Array(source.length + PADDING), start: 0, end: 0, line: 1, done: false };
  const scanner = new Scanner(dialect);
  const result = { rows: [], lines: [], faults: [] };
  for (let last = false; !last; ) {
    const end = Math.min(source.length, text.end + chunkSize);
    text.bytes.set(source.subarray(text.end, end), text.end);
    text.bytes[end] = 0x0a;
    Object.assign(text, { end, done: end === source.length });
    const grid = scanner.scan(text);
    for (let row = 0; row < grid.rows; row++) {
      result.rows.push(rowCells(grid, row));
      result.lines.push(grid.lines[row]);
    }
    result.faults.push(...scanner.findings.filter(({ kind }) => kind === "unclosed-quote"));
    last = grid.last;
  }
  return result;
}

const textOf = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength, size: "max" });
const AWKWARD = [...'ab1 ,;\t|""\n\ré€😀\0\x0b-', "\r\n", "plain words"];
const delimiters = fc.constantFrom(",", ";", "\t", "|");
const oracle = (content, delimiter) =>
  parse(content, { delimiter, record_delimiter: ["\r\n", "\n", "\r"], relax_column_count: true });

test("agrees with csv-parse on well-formed text, at every chunk size", { timeout }, async () => {
  const cell = fc.tuple(fc.oneof(textOf(AWKWARD, 5), textOf("abc12.", 12)), fc.boolean());
  const row = fc.tuple(fc.array(cell, { minLength: 1, maxLength: 5 }), fc.constantFrom("\n", "\r\n", "\r"));
  const property = fc.property(
    fc.array(row, { maxLength: 6 }),
    delimiters,
    fc.boolean(),
    (rows, delimiter, ends) => {
      const write = ([text, quoted]) =>
        quoted || /["\r\n]/.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', '""')}"` : text;
      const whole = rows.map(([cells, end]) => cells.map(write).join(delimiter) + end).join("");
      const content = ends ? whole : whole.replace(/\r?\n$/, "");
      const expected = oracle(content, delimiter);
      let line = 1;
      const lines = expected.map((cells) => {
        const first = line;
        line += cells.join(",").split(/\r\n?|\n/).length;
        return first;
      });
      for (let size = 1; size <= Buffer.byteLength(content); size++) {
        const found = scan(content, { delimiter: delimiter.charCodeAt(0), quotes: "strict" }, size);
        expect(JSON.stringify(found)).toBe(JSON.stringify({ rows: expected, lines, faults: [] }));
      }
    },
  );
  await check(property, 200);
});

test("agrees with csv-parse on whatever random text that accepts", { timeout }, async () => {
  // csv-parse lets a NUL follow a closing quote.
  const units = AWKWARD.filter((unit) => unit !== "\0");
  const property = fc.property(textOf(units, 30), delimiters, (content, delimiter) => {
    let expected = [];
    try {
      expected = oracle(content, delimiter);
    } catch {
      fc.pre(false);
    }
    expect(scan(content, { delimiter: delimiter.charCodeAt(0), quotes: "strict" }, 1000).rows).toEqual(
      expected,
    );
  });
  await check(property, 1000);
});

test("reads malformed text alike at every chunk size", { timeout }, async () => {
  const quotes = fc.constantFrom("strict", "lenient", "none");
  const property = fc.property(
    textOf(AWKWARD, 60),
    delimiters,
    quotes,
    fc.nat(3),
    (content, delimiter, quotes, width) => {
      const dialect = { delimiter: delimiter.charCodeAt(0), quotes, width };
      const whole = JSON.stringify(scan(content, dialect, 1000));
      for (let size = 1; size < content.length; size++)
        expect(JSON.stringify(scan(content, dialect, size))).toBe(whole);
    },
  );
  await check(property, 200);
});

test("any file is read or refused, and never crashes a reader", { timeout }, async () => {
  const units = [
    ...AWKWARD,
    ..."{}[]:\\#",
    '{"a":',
    "null",
    "1,234",
    "1.5",
    "Total",
    "label",
    "sep=",
    "```",
    "---",
    "\ufeff",
  ];
  const names = fc.constantFrom("a.csv", "a.json");
  const expected = fc.constantFrom(undefined, ["a"], ["a", "label"]);
  const header = fc.constantFrom(undefined, undefined, ["a"], ["a", "b"]);
  const property = fc.asyncProperty(
    textOf(units, 40),
    names,
    expected,
    header,
    async (content, name, expected, header) => {
      try {
        const { columns, rows } = await read(content, {
          name,
          expected,
          header,
          maxBadRows: 99,
          chunkSize: 7,
        });
        for (const cell of [...(columns ?? []), ...rows.flat()]) expect(cell).not.toContain("\ufffd");
      } catch (error) {
        if (!(error instanceof BayesError)) throw error;
        expect(error.message).toContain(name);
      }
    },
  );
  await check(property, 2000);
});

test("a file of many windows keeps every row, line and character", async () => {
  const rows = Array.from({ length: 30_000 }, (_, row) => [
    `${row}`,
    `é😀 ${"x".repeat(row % 23)}${row % 7 ? "." : '"\r\n,.'}`,
    "y",
  ]);
  const content = `id,text,label\r\n${rows.map(([id, text]) => `${id},"${text.replace('"', '""')}",y\r\n`).join("")}`;
  const result = await read(content, { chunkSize: 4099 });
  expect(result.rows.join("|")).toBe(rows.join("|"));
  expect(result.lines.at(-1)).toBe(content.split("\n").length - 1);
});
