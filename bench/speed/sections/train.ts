import { comparisonRows } from "../comparison.ts";
import { field } from "../contestants.ts";
import { printTable } from "../markdown.ts";
import { interleave, run } from "../measure.ts";
import { CATEGORIES, MAIL, NUMBERS, TEXT, titleOf, type Workload } from "../workloads.ts";

const TARGETS: [Workload, [number, number]][] = [
  [NUMBERS, [3, 1]],
  [CATEGORIES, [2, 1]],
  [TEXT, [7, 2]],
  [MAIL, [4, 2]],
];

export async function train(): Promise<void> {
  const rows = [];
  for (const [workload, targets] of TARGETS) {
    const contestants = await field(workload);
    const trials = contestants.map((entry) => () => run(entry.train));
    const costs = await interleave(trials, { rounds: 5, budget: 8 });
    const seconds = costs.map((cost) => cost.seconds);
    rows.push(...comparisonRows(titleOf(workload), contestants, seconds, targets));
  }
  printTable(
    "Training",
    "From a CSV file to a saved model, whole process. The peers do one untuned fit; ours also measures the model and reports. Median of 5 runs, or of as many as start within 8 s.",
    rows,
  );
}
