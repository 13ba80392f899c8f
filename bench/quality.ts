/**
 * Accuracy and calibration of the default model on public datasets.
 *
 *   npm run bench:quality -- DIRECTORY [--only a,b] [--folds N]
 *
 * DIRECTORY holds NAME/train.csv.gz and NAME/test.csv.gz, and an index.json with each set's kind and the
 * peers' scores. `--folds` cross-validates on the training files and leaves the test files closed: use it to
 * choose between methods.
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { loadClassifier } from "../lib/classify/classifier.ts";
import { evaluate } from "../lib/train/evaluate.ts";
import type { Quality } from "../lib/train/report.ts";
import { trainTables } from "../lib/train/train.ts";
import { hashText } from "../lib/values/hash.ts";
import { recordsToBatch } from "../lib/values/records.ts";
import type { Table } from "../lib/values/row-batch.ts";

type Row = Record<string, string>;
interface Entry {
  kind: "table" | "text";
  label: string;
  peers: Record<"tuned_nb" | "logistic" | "strongest", { accuracy: number }>;
}

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string" }, folds: { type: "string" } },
});
const directory = positionals[0] ?? process.env.DATASETS ?? "../shared/datasets";
const index: Record<string, Entry> = JSON.parse(readFileSync(join(directory, "index.json"), "utf8"));
const isWanted = (name: string) =>
  options.only?.split(",").some((part) => part === name || part === index[name]?.kind) ?? true;

function read(name: string, part: string): Row[] {
  return parse(gunzipSync(readFileSync(join(directory, name, `${part}.csv.gz`))), { columns: true });
}

function tableOf(rows: Row[]): Table {
  const batch = recordsToBatch(rows);
  return { name: "rows", batches: () => [batch] };
}

async function trial(training: Row[], test: Row[], label: string) {
  const table = tableOf(training);
  const started = performance.now();
  const { artifact, report } = await trainTables([table], { label });
  const seconds = (performance.now() - started) / 1000;
  return {
    report,
    seconds,
    size: artifact.length,
    quality: await evaluate(loadClassifier(artifact), tableOf(test)),
  };
}

function splitsOf(name: string, keep: (rows: Row[]) => Row[] = (rows) => rows): [Row[], Row[]][] {
  const training = keep(read(name, "train"));
  if (!options.folds) return [[training, keep(read(name, "test"))]];
  const folds = Number(options.folds);
  const foldOf = (row: number) => (hashText(`${row}`)[0] >>> 0) % folds;
  return Array.from({ length: folds }, (_, fold) => [
    training.filter((_, row) => foldOf(row) !== fold),
    training.filter((_, row) => foldOf(row) === fold),
  ]);
}

const mean = <Item>(items: Item[], of: (item: Item) => number) =>
  items.reduce((total, item) => total + of(item), 0) / items.length;
const round = (value: number, digits: number) => Number(value.toFixed(digits));

async function measure(name: string, { label, peers }: Entry) {
  const trials = [];
  for (const [training, test] of splitsOf(name)) trials.push(await trial(training, test, label));
  return {
    accuracy: mean(trials, ({ quality }) => 100 * quality.accuracy),
    logLoss: mean(trials, ({ quality }) => quality.logLoss),
    ece: mean(trials, ({ quality }) => quality.ece),
    estimate: mean(trials, ({ report }) => 100 * report.accuracy),
    "±": mean(
      trials,
      ({ report, quality }) => 100 * Math.hypot(report.accuracyError, standardError(quality)),
    ),
    tunedNB: 100 * peers.tuned_nb.accuracy,
    logistic: 100 * peers.logistic.accuracy,
    strongest: 100 * peers.strongest.accuracy,
    seconds: mean(trials, ({ seconds }) => seconds),
    MB: mean(trials, ({ size }) => size / 1e6),
  };
}

function standardError({ accuracy, rows }: Quality): number {
  return Math.sqrt((accuracy * (1 - accuracy)) / rows);
}

for (const kind of ["table", "text"]) {
  const results: Record<string, Record<string, number>> = {};
  for (const [name, entry] of Object.entries(index)) {
    if (entry.kind === kind && isWanted(name)) results[name] = await measure(name, entry);
  }
  const sets = Object.values(results);
  if (sets.length === 0) continue;
  results.mean = Object.fromEntries(Object.keys(sets[0]).map((key) => [key, mean(sets, (set) => set[key])]));
  for (const result of Object.values(results)) {
    for (const key in result) result[key] = round(result[key], key === "logLoss" || key === "ece" ? 3 : 2);
  }
  console.table(results);
}

/** Every ham message, and every nth spam message from `first` on, so that spam is 1% of the rows. */
function thinned(rows: Row[], first: number): Row[] {
  const spam = rows.filter(({ label }) => label === "spam");
  const step = Math.round((99 * spam.length) / (rows.length - spam.length));
  const kept = new Set(spam.filter((_, rank) => rank % step === first));
  return rows.filter((row) => row.label !== "spam" || kept.has(row));
}

if (isWanted("rare")) {
  // One thinning leaves some 15 spam messages to test on, so the mean is over several.
  const trials = [];
  for (let first = 0; first < 15; first++) {
    for (const [training, test] of splitsOf("sms-spam", (rows) => thinned(rows, first))) {
      trials.push(await trial(training, test, "label"));
    }
  }
  const precision = mean(trials, ({ quality }) => quality.classes[1].averagePrecision ?? 0);
  console.log(`sms-spam thinned to 1% spam: average precision ${precision.toFixed(3)}`);
  console.log("For logistic regression on the same rows: python bench/peers/rare.py DIRECTORY");
}
