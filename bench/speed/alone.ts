import { statSync } from "node:fs";
import { count, duration, figure, megabytes } from "./markdown.ts";
import { type Cost, interleave } from "./measure.ts";
import { fileOf, type Workload } from "./workloads.ts";

const SMALL_ROWS = 1_000;
export const METHOD = `Whole process; small is ${count(SMALL_ROWS)} rows. Speed is of the large input, by its size as CSV. Median of 3 runs, or of as many as start within 1.5 s.`;

/** A row for work that has no peer, on a small and a large input. `trialOn` does whatever is not to be timed. */
export async function smallAndLarge(
  title: string,
  workload: Workload,
  trialOn: (workload: Workload) => Promise<() => Promise<Cost>>,
): Promise<Record<string, string>> {
  const trials = [await trialOn({ ...workload, rows: SMALL_ROWS }), await trialOn(workload)];
  const [small, large] = await interleave(trials, { rounds: 3, budget: 1.5 });
  const { size } = statSync(await fileOf(workload));
  return {
    Case: title,
    Small: duration(small.seconds),
    Large: duration(large.seconds),
    Speed: `${figure(size / 1e6 / large.seconds)} MB/s`,
    "Peak memory": megabytes(large.peakBytes),
  };
}
