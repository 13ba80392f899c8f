import { comparisonRows } from "../comparison.ts";
import { type Contestant, field } from "../contestants.ts";
import { printTable } from "../markdown.ts";
import { interleave, lastResult, run } from "../measure.ts";
import { scaledSeconds } from "../options.ts";
import { eventsFile, predictEvent } from "../rig.ts";
import { CATEGORIES, isText, NUMBERS, questionsOf, TEXT, titleOf } from "../workloads.ts";

/** Seconds a call, for each row alone and for all of them in one request. */
export function warmTrial({ handler, model }: Contestant, instances: object[], explain?: boolean) {
  const singles = instances.map((instance) => predictEvent(model, [instance], explain));
  const events = eventsFile(singles, [predictEvent(model, instances, explain)]);
  return async () => {
    await run([...handler, events, `${scaledSeconds(0.25)}`]);
    const [single, batch]: number[] = lastResult();
    return { single, batch };
  };
}

export async function warm(): Promise<void> {
  const singles = [];
  const batches = [];
  for (const workload of [NUMBERS, CATEGORIES, TEXT]) {
    const contestants = await field(workload);
    const { instances } = await questionsOf(workload);
    const trials = contestants.map((entry) => warmTrial(entry, instances));
    const times = await interleave(trials, { rounds: 3, budget: 6 });
    const rowsOf = (size: "single" | "batch", target: number) =>
      comparisonRows(
        titleOf(workload),
        contestants,
        times.map((time) => time[size]),
        [target, target],
      );
    singles.push(...rowsOf("single", isText(workload) ? 4 : 10));
    batches.push(...rowsOf("batch", 2));
  }
  printTable(
    "Warm predict, one row",
    "From API Gateway's event to the reply's JSON, probabilities included (`bayes` gives none), over 1,000 different rows. Median of up to 3 processes, each timed for 0.25 s after as long a warm-up.",
    singles,
  );
  printTable("Warm predict, 1,000 rows", "The same, with all the rows in one request.", batches);
}
