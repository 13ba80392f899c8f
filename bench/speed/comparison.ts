import { type Contestant, OURS } from "./contestants.ts";
import { duration, ratio } from "./markdown.ts";

/** A row for each of our variants: its time, and each peer's with the ratio. Targets are against scikit-learn. */
export function comparisonRows(
  title: string,
  contestants: Contestant[],
  seconds: number[],
  targets: [textbook: number, auto: number],
): Record<string, string>[] {
  return OURS.map((variant, ours) => {
    const row: Record<string, string> = { Workload: title, Variant: variant, Ours: duration(seconds[ours]) };
    for (let peer = OURS.length; peer < contestants.length; peer++) {
      const { name } = contestants[peer];
      if (name === "scikit-learn") {
        row[name] = duration(seconds[peer]);
        row.Ratio = ratio(seconds[peer], seconds[ours], targets[ours]);
        row.Target = `${targets[ours]}×`;
      } else row[name] = `${duration(seconds[peer])} (${ratio(seconds[peer], seconds[ours], 1)})`;
    }
    return row;
  });
}
