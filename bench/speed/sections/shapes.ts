import { METHOD, smallAndLarge } from "../alone.ts";
import { contestant, OURS } from "../contestants.ts";
import { printTable } from "../markdown.ts";
import { run } from "../measure.ts";
import { NUMBERS, scaled, TEXT, titleOf, type Workload } from "../workloads.ts";

const SHAPES: Workload[] = [
  { ...NUMBERS, rows: scaled(5_000), columns: 2_000 },
  { ...NUMBERS, rows: scaled(100_000), classes: 500 },
  { ...TEXT, rows: scaled(20_000), classes: 500 },
  { ...TEXT, rows: scaled(20_000), shape: "chinese" },
];

export async function shapes(): Promise<void> {
  const rows = [];
  for (const workload of SHAPES) {
    for (const variant of OURS) {
      rows.push(
        await smallAndLarge(`${titleOf(workload)}; ${variant}`, workload, async (sized) => {
          const { train } = await contestant(variant, sized);
          return () => run(train);
        }),
      );
    }
  }
  printTable("Other shapes", `Training. ${METHOD}`, rows);
}
