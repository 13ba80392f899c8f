import * as fc from "fast-check";
import { expect, test } from "vitest";
import { KeyTable } from "../../lib/values/key-table.ts";
import { SortedKeys } from "../../lib/values/sorted-keys.ts";
import { FAMILIES, TextFeatures } from "../../lib/values/text-features.ts";

// Few values, some alike in their low bits, so that keys repeat and share slots.
const half = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.constantFrom(2 ** 16, -(2 ** 31)), fc.integer());
const batches = fc.array(fc.array(fc.tuple(half, half), { maxLength: 60, size: "max" }));

test("keys that come many at a time are numbered in the order of their arrival", () => {
  fc.assert(
    fc.property(batches, (all) => {
      const table = new KeyTable();
      const numbers = new Map();
      for (const pairs of all) {
        const [keys, into] = [Int32Array.from(pairs.flat()), new Int32Array(pairs.length)];
        table.findAll(keys, pairs.length, into);
        expect([...into]).toEqual(pairs.map((pair) => numbers.get(`${pair}`) ?? -1));
        for (const pair of pairs) if (!numbers.has(`${pair}`)) numbers.set(`${pair}`, numbers.size);
        table.addAll(keys, pairs.length, into);
        expect([...into]).toEqual(pairs.map((pair) => numbers.get(`${pair}`)));
      }
    }),
  );
});

test("sorted keys are found where they are, in a shared hash space too", () => {
  const key = fc.oneof(fc.nat(40), fc.nat(2 ** 30 - 1), fc.constant(2 ** 30 - 1));
  fc.assert(
    fc.property(fc.array(key), fc.array(key), fc.constantFrom(0, 32), (known, others, buckets) => {
      const shared = (whole) => (buckets === 0 ? whole : whole % buckets);
      const keys = Int32Array.from(new Set(known.map(shared))).sort();
      const wanted = Int32Array.from([...others, ...known]);
      const into = new Int32Array(wanted.length);
      new SortedKeys(keys, buckets).findAll(wanted, wanted.length, into);
      expect(into).toEqual(wanted.map((whole) => keys.indexOf(shared(whole))));
    }),
  );
});

function featuresOf(reader, family, text, before = "", after = "") {
  const bytes = Buffer.from(before + text + after);
  reader.read(bytes, Buffer.byteLength(before), bytes.length - Buffer.byteLength(after));
  reader.extract(family);
  return [reader.keys, reader.amounts].map((values) => [...values.subarray(0, reader.count)]);
}

const piece = fc.constantFrom("a", "B", "the", "Word", "7", " ", " ", "!", "é", "e\u0301", "中", "ß", "…");
const text = fc.array(piece, { maxLength: 30, size: "max" }).map((pieces) => pieces.join(""));

test("a text's features are distinct, and owe nothing to the bytes around it or to earlier texts", () => {
  const used = new TextFeatures();
  fc.assert(
    fc.property(fc.constantFrom(...FAMILIES), text, text, text, (family, own, before, after) => {
      const [keys, amounts] = featuresOf(used, family, own, before, after);
      expect([keys, amounts]).toEqual(featuresOf(new TextFeatures(), family, own));
      expect(new Set(keys).size).toBe(keys.length);
      if (keys.length > 0) expect(Math.hypot(...amounts)).toBeCloseTo(1, 12);
    }),
  );
});

test("a stem is four letters, with the marks on the last of them", () => {
  const stems = (words) => featuresOf(new TextFeatures(), "stems", words)[0].length;
  expect(stems("walk Walking WALKED walkś")).toBe(1);
  expect(stems("café cafe\u0301s cafe caf")).toBe(3);
});
