import type { Report } from "../../lib/train/report.ts";

type Bin = Report["calibration"][number];

/** A bin of one row is always 0% or 100% right, and would draw noise as a finding. */
const FEWEST_ROWS = 10;

function joined(a: Bin, b: Bin): Bin {
  const rows = a.rows + b.rows;
  const mean = (key: "confidence" | "accuracy") =>
    rows > 0 ? (a[key] * a.rows + b[key] * b.rows) / rows : b[key];
  return { confidence: mean("confidence"), accuracy: mean("accuracy"), rows };
}

/** Joins each thin calibration bin with the next. */
export function pooled(bins: Bin[]): Bin[] {
  const pools: Bin[] = [];
  for (const bin of bins) {
    const last = pools.at(-1);
    if (last && last.rows < FEWEST_ROWS) pools[pools.length - 1] = joined(last, bin);
    else pools.push(bin);
  }
  return pools;
}
