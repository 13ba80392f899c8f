import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readArtifact, writeArtifact } from "../../lib/classify/artifact.ts";
import { loadClassifier } from "../../lib/classify/classifier.ts";
import { pack, unpack } from "../../lib/classify/packing.ts";
import { VARIANTS } from "../../lib/settings.ts";
import { csv, largestGap, randomSource, times, train } from "./training.ts";

const HEADER = ["size", "count", "colour", "note", "label"];
const COLUMNS = { size: "number", count: "number", colour: "category", note: "text" };
const WORDS = ["ödeme", "İade", "kart", "发票", "счёт", "late", "fee", "broken", "thanks", "!"];

function rowsFrom(seed, count) {
  const random = randomSource(seed);
  const sometimes = (value) => (random.next() < 0.1 ? "" : value);
  return times(count, (row) => {
    const label = row < 3 ? row : random.below(3);
    const note = times(1 + random.below(6), () => WORDS[(3 * label + random.below(5)) % WORDS.length]).join(
      " ",
    );
    const size = Math.abs(5 + label + random.normal()).toFixed(3);
    const colour = ["red", "Red", "green", "blue", "grey"][(label + random.below(3)) % 5];
    return [sometimes(size), sometimes(random.below(2 + label)), sometimes(colour), note, "ABC"[label]];
  });
}

const instances = (seed) =>
  rowsFrom(seed + 1, 10).map((row) =>
    Object.fromEntries(HEADER.slice(0, 4).map((name, at) => [name, row[at]])),
  );
const datasets = [fc.integer(), fc.integer({ min: 6, max: 80 })];
const holds = (...parts) => fc.assert(fc.asyncProperty(...datasets, ...parts), { numRuns: 12 });

describe.each(VARIANTS)("%s", (variant) => {
  const settings = { variant, columns: COLUMNS };

  test("any chunking gives the same artifact", () =>
    holds(fc.integer({ min: 1, max: 200 }), async (seed, count, chunk) => {
      const text = csv(HEADER, rowsFrom(seed, count));
      expect((await train(text, settings, chunk)).artifact).toBe((await train(text, settings)).artifact);
    }));

  test("any split into files, with any order of columns, gives the same probabilities", () =>
    holds(fc.integer({ min: 2, max: 6 }), async (seed, count, parts) => {
      const rows = rowsFrom(seed, count);
      const turned = (cells, by) => [...cells.slice(by), ...cells.slice(0, by)];
      const files = times(parts, (part) => {
        const own = rows.filter((_, row) => (row * 7) % parts === part).reverse();
        return csv(
          turned(HEADER, part + 1),
          own.map((row) => turned(row, part + 1)),
        );
      });
      const [whole, split] = [await train(csv(HEADER, rows), { variant }), await train(files, { variant })];
      const asked = instances(seed);
      expect(largestGap(whole.classifier.classify(asked), split.classifier.classify(asked))).toBeLessThan(
        1e-9,
      );
    }));

  test("saving and loading changes nothing", () =>
    holds(async (seed, count) => {
      const { artifact, classifier } = await train(csv(HEADER, rowsFrom(seed, count)), settings);
      const again = writeArtifact(readArtifact(artifact));
      expect(JSON.parse(again)).toEqual(JSON.parse(artifact));
      expect(loadClassifier(JSON.parse(again)).classify(instances(seed))).toEqual(
        classifier.classify(instances(seed)),
      );
    }));

  test("an explanation adds up to the log-odds", () =>
    holds(async (seed, count) => {
      const { classifier } = await train(csv(HEADER, rowsFrom(seed, count)), settings);
      for (const { probability, probabilities, explanation } of classifier.classify(instances(seed), {
        explain: true,
      })) {
        const { base, rest, evidence, versus } = explanation;
        if (probabilities[versus] < 1e-200) continue;
        const total = evidence.reduce((sum, { weight }) => sum + weight, base + rest);
        expect(total).toBeCloseTo(Math.log(probability / probabilities[versus]), 6);
      }
    }));
});

test.each(VARIANTS.filter((variant) => variant !== "auto"))("%s: weights equal repetition", (variant) =>
  holds(async (seed, count) => {
    const rows = rowsFrom(seed, count);
    const weightOf = (row) => (row < 3 ? 2 : row % 4);
    const weighted = csv(
      ["w", ...HEADER],
      rows.map((cells, row) => [weightOf(row), ...cells]),
    );
    const repeated = csv(
      HEADER,
      rows.flatMap((cells, row) => times(weightOf(row), () => cells)),
    );
    const a = await train(weighted, { variant, columns: COLUMNS, weight: "w" });
    const b = await train(repeated, { variant, columns: COLUMNS });
    expect(
      largestGap(a.classifier.classify(instances(seed)), b.classifier.classify(instances(seed))),
    ).toBeLessThan(1e-9);
  }),
);

test("arrays of every kind survive packing", () => {
  const lists = fc.oneof(
    ...[
      fc.integer(),
      fc.integer({ min: -300, max: 300 }),
      fc.double({ min: 1e-9, max: 1e9, noNaN: true }),
    ].map((item) => fc.array(item, { maxLength: 90, size: "max" })),
  );
  fc.assert(
    fc.property(lists, fc.boolean(), (list, sorted) => {
      const values = sorted ? Float64Array.from(list).sort() : Float64Array.from(list);
      expect(unpack(JSON.parse(JSON.stringify(pack(values))), Float64Array)).toEqual(values);
    }),
  );
});

test("past the sample's and the vocabulary's bounds, the split into files still does not matter", async () => {
  const random = randomSource(5);
  const rows = times(150_000, (row) => [
    `k${row < 10_000 ? row % 50 : row}`,
    random.below(900) + (row % 2) * 99,
    "AB"[row % 2],
  ]);
  const header = ["code", "x", "label"];
  const settings = { variant: "gaussian", columns: { code: "category" } };
  const whole = await train(csv(header, rows), settings);
  const split = await train(
    [rows.slice(140_000), rows.slice(0, 5000), rows.slice(5000, 140_000)].map((part) => csv(header, part)),
    settings,
  );
  expect(whole.statistics.columns[0].features.vocabulary.buckets).toBe(2 ** 17);
  expect(whole.statistics.sample.ids.length).toBeLessThan(20_000);
  expect(split.statistics.sample.ids.join()).toBe(whole.statistics.sample.ids.join());
  const asked = [
    { code: "k7", x: 400 },
    { code: "k20001", x: 10 },
  ];
  expect(largestGap(whole.classifier.classify(asked), split.classifier.classify(asked))).toBeLessThan(1e-9);
});
