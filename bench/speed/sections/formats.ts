import assert from "node:assert";
import { readFileSync } from "node:fs";
import { loadClassifier } from "../../../lib/classify/classifier.ts";
import { datasetPrefix, settingsKey } from "../../../lib/service/keys.ts";
import { METHOD, smallAndLarge } from "../alone.ts";
import { contestant, prepare } from "../contestants.ts";
import { retrain, upload } from "../handlers.ts";
import { printTable } from "../markdown.ts";
import { run } from "../measure.ts";
import { store } from "../rig.ts";
import {
  fileOf,
  NUMBERS,
  questionsOf,
  scaled,
  textbookVariant,
  titleOf,
  type Workload,
} from "../workloads.ts";

const FORMATS = { CSV: "csv", gzip: "csv.gz", "JSON Lines": "jsonl", Parquet: "parquet" };

async function fromFile(workload: Workload, format: string) {
  const { answers } = await prepare("textbook", workload);
  const { train, path } = await contestant("textbook", workload, format);
  await run(train);
  const given = loadClassifier(readFileSync(path, "utf8")).classify((await questionsOf(workload)).instances);
  const agrees = given.every(
    ({ probability }, row) => Math.abs(probability - answers[row].probability) < 1e-9,
  );
  assert(agrees, `A ${format} file gives another model than the CSV file.`);
  return () => run(train);
}

async function fromBucket(workload: Workload) {
  const model = `bucket-${workload.rows}`;
  await store.put(settingsKey(model), JSON.stringify({ variant: textbookVariant(workload) }));
  await upload(`${datasetPrefix(model)}rows.csv`, await fileOf(workload));
  return async () => {
    const { cost, rows } = await retrain(model, { afresh: true });
    assert.equal(rows, workload.rows);
    return cost;
  };
}

export async function formats(): Promise<void> {
  const workload = { ...NUMBERS, rows: scaled(300_000) };
  const rows = [];
  for (const [title, format] of Object.entries(FORMATS)) {
    rows.push(await smallAndLarge(title, workload, (sized) => fromFile(sized, format)));
  }
  rows.push(await smallAndLarge("CSV in MinIO, by the train function", workload, fromBucket));
  printTable("Formats", `Training the textbook variant on ${titleOf(workload)}. ${METHOD}`, rows);
}
