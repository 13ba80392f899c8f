import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../lib/limits.ts";
import { BatchBuilder } from "../../lib/values/batch-builder.ts";
import { recordsToBatch } from "../../lib/values/records.ts";
import { cellText } from "../../lib/values/row-batch.ts";

function table(records) {
  const batch = recordsToBatch(records);
  const rows = records.map((_, row) => batch.columns.map((_, column) => cellText(batch, row, column)));
  return [batch.columns, ...rows];
}

test("columns are the union of the keys, and the first record's last key stays last", () => {
  expect(table([{ Size: 1, y: "a" }, { y: "b", note: "é", " size": 2 }, {}])).toEqual([
    ["Size", "note", "y"],
    ["1", "", "a"],
    ["2", "é", "b"],
    ["", "", ""],
  ]);
});

test("every kind of value is a cell", () => {
  const record = {
    yes: true,
    none: null,
    nan: Number.NaN,
    big: 2n ** 63n,
    day: new Date("2024-01-31"),
    time: new Date("2024-01-31T10:30:00Z"),
    user: { age: 5.1, home: { town: "Köln" } },
    tags: ["a", ["b"], { c: 1 }],
  };
  expect(table([record])).toEqual([
    ["yes", "none", "nan", "big", "day", "time", "user.age", "user.home.town", "tags"],
    ["true", "", "", "9223372036854775808", "2024-01-31", "2024-01-31T10:30:00Z", "5.1", "Köln", "a b 1"],
  ]);
});

test("__proto__ is a name like any other", () => {
  expect(table([JSON.parse('{"__proto__": "x", "constructor": "y"}')])).toEqual([
    ["__proto__", "constructor"],
    ["x", "y"],
  ]);
});

test("two values for one column are refused", () => {
  expect(() => recordsToBatch([{ a: 1 }, { a: 1, A: 2 }])).toThrow(/line 2: two fields are named "A"/);
});

test("limits", () => {
  const loop = {};
  loop.self = loop;
  const wide = Array.from({ length: LIMITS.columns + 1 }, (_, key) => ({ [key]: 1 }));
  expect(() => recordsToBatch([loop])).toThrow(/nested more than/);
  expect(() => recordsToBatch([{ list: [loop] }])).toThrow(/nested more than/);
  expect(() => recordsToBatch(wide)).toThrow(/different fields/);
  expect(() => recordsToBatch(wide.slice(1))).toThrow(/too many at once/);
});

test("a number is written as String writes it", () => {
  const short = fc.tuple(fc.integer(), fc.nat(8)).map(([digits, places]) => digits / 10 ** places);
  fc.assert(
    fc.property(fc.oneof(short, fc.double({ noNaN: true, noDefaultInfinity: true })), (value) => {
      const builder = new BatchBuilder(["x"], 1);
      builder.setNumber(0, 0, value);
      expect(cellText(builder.finish(Uint32Array.of(1)), 0, 0)).toBe(`${value}`);
    }),
    { numRuns: 3000 },
  );
});
