import assert from "node:assert";
import { readFileSync } from "node:fs";
import { INBOX, scoredPrefix } from "../../../lib/service/keys.ts";
import { METHOD, smallAndLarge } from "../alone.ts";
import { type Contestant, OURS, prepare } from "../contestants.ts";
import { notify, removeAll, upload } from "../handlers.ts";
import { printTable } from "../markdown.ts";
import { OUTPUT, run } from "../measure.ts";
import { COMMANDS, store } from "../rig.ts";
import { fileOf, NUMBERS, TEXT, titleOf, type Workload } from "../workloads.ts";

function countLines(bytes: Uint8Array): number {
  let lines = 0;
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) lines++;
  return lines;
}

/** A command's trial, which fails unless every row was scored. */
const command =
  (name: string, ...flags: string[]) =>
  (model: Contestant) =>
  async (workload: Workload) => {
    const file = await fileOf(workload);
    return async () => {
      const cost = await run([...COMMANDS.bayes, name, model.path, file, ...flags]);
      const output = readFileSync(OUTPUT);
      const rows = name === "evaluate" ? JSON.parse(`${output}`).rows : countLines(output) - 1;
      assert.equal(rows, workload.rows);
      return cost;
    };
  };

const batchScoring =
  ({ model }: Contestant) =>
  async (workload: Workload) => {
    const name = `${workload.rows}.csv`;
    await upload(`${INBOX}${model}/${name}`, await fileOf(workload));
    return async () => {
      await removeAll(scoredPrefix(model));
      const cost = await notify("score", `${INBOX}${model}/${name}`);
      const scored = await store.get(scoredPrefix(model) + name);
      assert.equal(scored && countLines(scored.bytes) - 1, workload.rows);
      return cost;
    };
  };

export async function scoring(): Promise<void> {
  const rows = [];
  for (const trained of [NUMBERS, TEXT]) {
    const scored = trained === TEXT ? { ...trained, rows: Math.round(trained.rows / 5) } : trained;
    const tenth = { ...scored, rows: Math.round(scored.rows / 10) };
    const cases = [
      ["`bayes predict`", scored, OURS, command("predict")],
      ["`bayes evaluate`", scored, OURS, command("evaluate", "--json")],
      ["`bayes predict --explain`", tenth, ["auto"], command("predict", "--explain")],
      ["The score function, in MinIO", scored, ["auto"], batchScoring],
    ] as const;
    for (const [title, workload, variants, trialOf] of cases) {
      for (const variant of variants) {
        const trialOn = trialOf(await prepare(variant, trained));
        rows.push(await smallAndLarge(`${title}: ${titleOf(workload)}; ${variant}`, workload, trialOn));
      }
    }
  }
  printTable("Scoring files", `With the models from the training table. ${METHOD}`, rows);
}
