import assert from "node:assert";
import { statSync } from "node:fs";
import { comparisonRows } from "../comparison.ts";
import { field } from "../contestants.ts";
import { megabytes, printTable } from "../markdown.ts";
import { interleave, lastResult, run } from "../measure.ts";
import { eventsFile, predictEvent } from "../rig.ts";
import { CATEGORIES, questionsOf, TEXT, titleOf } from "../workloads.ts";

export async function cold(): Promise<void> {
  const rows = [];
  for (const workload of [{ ...CATEGORIES, rows: 10_000 }, { ...TEXT, rows: 500 }, TEXT]) {
    const contestants = await field(workload);
    const { instances } = await questionsOf(workload);
    const trials = contestants.map(({ handler, model }) => {
      const events = eventsFile([predictEvent(model, instances.slice(0, 1))]);
      return async () => {
        const cost = await run([...handler, events]);
        assert.equal(lastResult().statusCode, 200);
        return cost;
      };
    });
    const costs = await interleave(trials, { rounds: 9, budget: 3 });
    const compared = comparisonRows(
      titleOf(workload),
      contestants,
      costs.map((cost) => cost.seconds),
      [5, 5],
    );
    rows.push(
      ...compared.map(({ Workload, Variant, ...times }, ours) => ({
        Workload,
        Variant,
        Model: megabytes(statSync(contestants[ours].path).size),
        Memory: megabytes(costs[ours].peakBytes),
        ...times,
      })),
    );
  }
  printTable(
    "Cold start",
    "From starting the process to the handler's first answer, with the model fetched from MinIO on this machine, without TLS. Python fetches with boto3, and the npm libraries with the bundled AWS SDK. Median of 9 runs, or of as many as start within 3 s.",
    rows,
  );
}
