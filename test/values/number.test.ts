import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isMissingNumber } from "../../lib/values/number.ts";
import { numberIn } from "../formats/support.ts";

const digits = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom(..."0123456789"), minLength, maxLength, size: "max" });

test("any double, printed in any way, is read as Number reads it", () => {
  const everyday = fc.tuple(fc.integer(), fc.integer({ min: 1 })).map(([a, b]) => a / b);
  const doubles = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), everyday);
  fc.assert(
    fc.property(doubles, fc.integer({ min: 1, max: 21 }), (value, places) => {
      for (const text of [
        `${value}`,
        value.toPrecision(places),
        value.toFixed(places),
        value.toExponential(places),
      ]) {
        expect(numberIn(text), text).toBe(Number.isFinite(Number(text)) ? Number(text) : Number.NaN);
      }
    }),
    { numRuns: 5000 },
  );
});

test("any run of digits is correctly rounded", () => {
  fc.assert(
    fc.property(fc.constantFrom("", "-", "+"), digits(1, 12), digits(0, 14), (sign, whole, fraction) => {
      const text = `${sign}${whole}.${fraction}`;
      expect(numberIn(text), text).toBe(Number(text));
    }),
    { numRuns: 10_000 },
  );
});

test.each([
  "9007199254740993",
  "9007199254740995",
  "4503599627370496.5",
  "4503599627370497.5",
  "1125899906842624.125",
])("%s, midway between two doubles, rounds to the even one", (text) =>
  expect(numberIn(text)).toBe(Number(text)),
);

test.each([
  [" 5.1\t", 5.1],
  [".5", 0.5],
  ["5.", 5],
  ["1E+3", 1000],
  ["1.234", 1.234],
  ["12,5", 12.5],
  ["0,123", 0.123],
  ["1234,567", 1234.567],
  ["1,5E-03", 0.0015],
  ["1,234.5", 1234.5],
  ["1,234,567", 1234567],
  ["12,34,567", 1234567],
  ["1.234,5", 1234.5],
  ["1.234.567", 1234567],
  ["1\u00a0234,5", 1234.5],
  ["1\u202f234", 1234],
  ["1'234.50", 1234.5],
  ["\u00a07\u00a0", 7],
  ["$1,234.50", 1234.5],
  ["-$5", -5],
  ["$(5.25)", -5.25],
  ["12,50 €", 12.5],
  ["(12.5)", -12.5],
  ["12.5-", -12.5],
  ["−3", -3],
  ["7.3%", 0.073],
  ["%7,3", 0.073],
  ["４０．９", 40.9],
])("%j is %d", (text, value) => expect(numberIn(text)).toBe(value));

test.each([
  ...["", " ", "-", ".", "e5", "1e", "1e999", "NaN", "Infinity", "0x10", "1_000", "--1", "(1", "-(1)", "$"],
  ...[
    "1,234",
    "$1,234",
    "1,2,3",
    "1.2.3",
    "1,23.4",
    "1 2",
    ",5",
    "2024-01-31",
    "31.01.2024",
    "10:30",
    "5 kg",
    "5²",
  ],
])("%j is no number", (text) => expect(numberIn(text)).toBeNaN());

test("marks of a missing number", () => {
  expect(
    ["", " na ", "N/A", "?", "NaN", "#N/A", "NULL", "#DIV/0!"].filter((text) => !isMissingNumber(text)),
  ).toEqual([]);
  expect(["0", "no", "nancy", "constructor"].filter(isMissingNumber)).toEqual([]);
});
