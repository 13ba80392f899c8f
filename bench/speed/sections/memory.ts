import { contestant, OURS, prepare } from "../contestants.ts";
import { duration, megabytes, printTable } from "../markdown.ts";
import { run } from "../measure.ts";
import { CATEGORIES, NUMBERS, TEXT, titleOf } from "../workloads.ts";

const TARGET_BYTES = { textbook: 200e6, auto: 600e6 };

export async function memory(): Promise<void> {
  const rows = [];
  for (const workload of [NUMBERS, CATEGORIES, TEXT]) {
    const peer = await prepare("scikit-learn", workload);
    for (const variant of OURS) {
      const { cost } = await prepare(variant, workload);
      const tenfold = await run((await contestant(variant, { ...workload, rows: 10 * workload.rows })).train);
      const shown = (bytes: number) =>
        bytes > TARGET_BYTES[variant] ? `**${megabytes(bytes)}**` : megabytes(bytes);
      rows.push({
        Workload: titleOf(workload),
        Variant: variant,
        Ours: shown(cost.peakBytes),
        "Ten times the rows": `${shown(tenfold.peakBytes)}, in ${duration(tenfold.seconds)}`,
        Target: megabytes(TARGET_BYTES[variant]),
        "scikit-learn": megabytes(peer.cost.peakBytes),
      });
    }
  }
  printTable("Peak memory of training", "The largest resident size of the whole process, in one run.", rows);
}
