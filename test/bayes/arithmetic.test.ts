import * as fc from "fast-check";
import { expect, test } from "vitest";
import { GrowingCounts } from "../../lib/bayes/growing-counts.ts";
import { quickLog } from "../../lib/bayes/quick-log.ts";
import { RangeFinder, RangeIndex } from "../../lib/bayes/ranges.ts";
import { randomSource, times } from "../train/training.ts";

test("the quick logarithm is as near as it says", () => {
  fc.assert(
    fc.property(fc.double({ min: -85, max: 87, noNaN: true }), (exponent) => {
      expect(Math.abs(quickLog(Math.exp(exponent)) - exponent)).toBeLessThan(2e-7);
    }),
    { numRuns: 2000 },
  );
  expect(quickLog(1)).toBe(0);
});

const number = fc.oneof(fc.integer({ min: -5, max: 5 }), fc.double({ min: -1e149, max: 1e149, noNaN: true }));
const ranges = fc.record({
  edges: fc.array(number).map((edges) => Float64Array.from(new Set(edges)).sort()),
  exact: fc.boolean(),
});

test("a number's range is the count of edges that it has reached, or its place among exact values", () => {
  fc.assert(
    fc.property(fc.array(ranges, { minLength: 1, maxLength: 3 }), fc.array(number), (all, others) => {
      const finder = new RangeFinder(all);
      const indexes = all.map((each) => new RangeIndex(each));
      const places = new Int32Array(all.length);
      for (const value of [...others, ...all.flatMap(({ edges }) => [...edges])]) {
        const expected = all.map(({ edges, exact }) =>
          exact ? edges.indexOf(value) : edges.filter((edge) => edge <= value).length,
        );
        finder.place(value, places);
        expect([...places]).toEqual(expected);
        expect(indexes.map((index) => index.rangeOf(value))).toEqual(expected);
      }
    }),
  );
});

test.each([
  ["ones", 0, () => 1],
  ["ones and then fractions", 0, (step) => (step < 15_000 ? 1 : 0.1)],
  ["fractions, with a table for the first features", 16, (step) => 1 / (1 + (step % 7))],
])("counts add up in the order of their arrival, wherever they are kept: %s", (_, inTable, countAt) => {
  const { next, below } = randomSource(inTable);
  const [features, classes] = [5000, [2, 0, 1]];
  const counts = new GrowingCounts(inTable);
  const expected = times(features, () => [0, 0, 0]);
  counts.reserve(features, classes.length);
  for (let step = 0; step < 30_000; step++) {
    // The last class is rare, and so keeps most of its counts in a list.
    const [feature, label] = [Math.floor(features ** next()) - 1, below(50) === 0 ? 2 : below(2)];
    if (inTable > 0) counts.add(label, feature, countAt(step));
    else counts.ofClass(label, 1, countAt(step) === 1).add(feature, countAt(step));
    expected[features - 1 - feature][classes.indexOf(label)] += countAt(step);
  }
  expect(counts.ofClass(0, 0).cells.length * counts.ofClass(2, 0).size).toBeGreaterThan(0);
  const table = counts.toSparse(Int32Array.from(expected.keys()).reverse(), classes);
  const found = times(features, (feature) => {
    const byClass = [0, 0, 0];
    for (let entry = table.offsets[feature]; entry < table.offsets[feature + 1]; entry++)
      byClass[table.classes[entry]] = table.counts[entry];
    return byClass;
  });
  expect(found).toEqual(expected);
});

test("whole counts become floats before they can overflow", () => {
  const counts = new GrowingCounts(0);
  counts.reserve(1, 1);
  for (let step = 0; step < 10; step++) counts.ofClass(0, 1, true).add(0, 1);
  expect(counts.ofClass(0, 0, true).cells).toBeInstanceOf(Uint32Array);
  for (let step = 0; step < 2 ** 12; step++) counts.ofClass(0, 2 ** 20, true).add(0, 2 ** 20);
  expect([...counts.toSparse(Int32Array.of(0), [0]).counts]).toEqual([2 ** 32 + 10]);
});
