import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { loadClassifier } from "../../lib/classify/classifier.ts";
import { openTable } from "../../lib/formats/read.ts";
import { writePredictions } from "../../lib/formats/write-predictions.ts";
import { trainTables } from "../../lib/train/train.ts";
import { sourceOf } from "./support.ts";

const settings = { variant: "gaussian" };
const training = "size,label\n1.1,small\n1.3,small\n1.2,small\n9.1,=big\n9.4,=big\n9.2,=big\n";
const classifier = loadClassifier(
  (await trainTables([openTable(sourceOf(training), settings)], settings)).artifact,
);

async function predict(content, options = {}) {
  const table = openTable(sourceOf(content), {}, { expected: ["size", "label"] });
  return Buffer.concat(
    await Array.fromAsync(writePredictions(table, classifier, { format: "csv", ...options })),
  ).toString();
}
const predictRows = async (content, options) => parse(await predict(content, options), { columns: true });

test("the input's columns as written, then the answer under names that do not clash", async () => {
  const [row] = await predictRows(";size;Prediction\n007;1,234;0,5\n");
  expect(Object.keys(row).slice(0, 5)).toEqual(["", "size", "Prediction", "prediction_2", "abstain"]);
  expect(row).toMatchObject({ "": "007", size: "1,234", prediction_2: "small", abstain: "false" });
  expect(Number(row.probability_small) + Number(row["probability_=big"])).toBeCloseTo(1, 12);
});

test("probabilities are those of a request", async () => {
  const [row] = await predictRows("size\n4.4\n");
  expect(Number(row.probability_small)).toBe(classifier.classify([{ size: 4.4 }])[0].probabilities.small);
});

test("no cell is a formula, and signed numbers stay numbers", async () => {
  const notes = ["=1+1", " @SUM(A1)", "+cmd|x", "-2+3", "\t=1", "a;=1", "-5", "+1.5", "-1,234", "-"];
  const rows = await predictRows(stringify([["size", "=note"], ...notes.map((note) => [9, note])]));
  expect(rows.map((row) => row["'=note"])).toEqual(notes.map((note, at) => (at < 5 ? `'${note}` : note)));
  expect(rows[0].prediction).toBe("'=big");
});

test("any other text comes back unchanged", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a é,;"\n\r\t|😀') });
  await fc.assert(
    fc.asyncProperty(fc.array(text, { minLength: 1 }), async (notes) => {
      const rows = await predictRows(
        stringify([["size", "note"], ...notes.map((note) => [1, note])], { quoted: true }),
      );
      expect(rows.map((row) => row.note)).toEqual(notes);
    }),
  );
});

test("rows stay in order in both formats", async () => {
  const sizes = Array.from({ length: 40_000 }, (_, row) => (row % 7 < 3 ? 1 : 9));
  const labels = sizes.map((size) => (size === 1 ? "small" : "=big")).join();
  const content = `size\n${sizes.join("\n")}`;
  expect((await predictRows(content)).map((row) => row.prediction.replace("'", "")).join()).toBe(labels);
  const lines = (await predict(content, { format: "jsonl" })).trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line).label).join()).toBe(labels);
});

test("explain adds a column", async () => {
  expect((await predictRows("size\n1.2\n", { explain: true }))[0].explanation).toMatch(/^size: 1.2 \(\+\d/);
});

test("a JSON field that comes after the header was written shifts nothing", async () => {
  const notices = [];
  const content = `${'{"size": 1, "id": "a"}\n'.repeat(40_000)}{"late": 1, "size": 9, "id": "z"}`;
  const rows = await predictRows(content, { listener: { notice: (message) => notices.push(message) } });
  expect(rows.at(-1)).toMatchObject({ size: "9", id: "z", prediction: "'=big" });
  expect(notices).toEqual([expect.stringContaining('"late"')]);
});

test("a header alone gives a header; no rows, no known column and a bad row are errors", async () => {
  expect(await predict("size\n")).toMatch(/^size,prediction,abstain,[^\n]*\n$/);
  await expect(predict("")).rejects.toMatchObject({ code: "no_data" });
  await expect(predict("width,label\n1,a\n")).rejects.toThrow(
    /none of the model's columns: "size". Its own are "width", "label"/,
  );
  await expect(predict("size,id\n1,a\n2\n")).rejects.toThrow(/line 3/);
});
