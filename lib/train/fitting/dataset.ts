import { sum } from "../../bayes/posterior.ts";
import { BayesError, quote } from "../../errors.ts";
import type { Settings, Variant } from "../../settings.ts";
import { declaredKinds } from "../counting/kinds.ts";
import { type Sample, sampleBatch } from "../counting/sample.ts";
import { evenShare } from "../counting/sampler.ts";
import type { Statistics } from "../statistics.ts";
import { nameOf } from "./checks.ts";
import { DataColumn } from "./data-column.ts";
import { DATES, EMPTY, whyLeftOut } from "./left-out.ts";

/** Merged statistics as a learner wants them. */
export interface Dataset {
  variant: Variant;
  label: string;
  rows: number;
  classes: string[];
  classWeights: Float64Array;
  sample: Sample;
  /** The columns to learn from, in the order of their keys, so that a file's order does not matter. */
  columns: DataColumn[];
  /** By key. */
  leftOut: Map<string, { reason: string; column?: DataColumn }>;
}

export function datasetOf(statistics: Statistics, settings: Settings): Dataset {
  const { sample } = statistics;
  const variant = settings.variant ?? "auto";
  const classWeights = Float64Array.from(statistics.classes, ({ weight }) => weight);
  const declared = declaredKinds(settings);
  const names = new Map(statistics.names.map(({ key, name }) => [key, name]));
  const leftOut: Dataset["leftOut"] = new Map();
  const counted = statistics.columns.filter(({ kind }) => kind !== "date" && kind !== "ignore");
  const batch = sampleBatch(
    sample,
    counted.map(({ key }) => key),
  );
  const columns: DataColumn[] = [];
  let position = 0;
  for (const { key, kind, profile, ...counts } of statistics.columns) {
    if (kind === "date" || kind === "ignore") {
      leftOut.set(key, { reason: kind === "date" ? DATES : "the settings ignore it" });
      continue;
    }
    const name = names.get(key) ?? key;
    const column = new DataColumn({ key, name, kind, variant, profile, counts, batch, position: position++ });
    const reason = whyLeftOut(column, { sample, weight: sum(classWeights), alone: counted.length === 1 });
    if (reason === undefined || (declared.has(key) && reason !== EMPTY)) columns.push(column);
    else leftOut.set(key, { reason, column });
  }
  const label = nameOf(statistics, statistics.label);
  if (columns.length === 0) {
    const reasons = [...leftOut]
      .slice(0, 10)
      .map(([key, { reason }]) => ` ${quote(names.get(key) ?? key)}: ${reason}.`);
    const message = `no column is left to predict ${quote(label)} from.${reasons.join("")} Add a column, or give one's kind in the "columns" setting.`;
    throw new BayesError("no_data", message, { file: statistics.names[0].file });
  }
  return {
    variant,
    label,
    rows: statistics.rows,
    classes: statistics.classes.map(({ spellings }) => spellings[0][0]),
    classWeights,
    sample,
    columns,
    leftOut,
  };
}

/** About `most` sampled rows, at random, but shared evenly among the classes and in their order. */
export function pickRows({ sample: { labels }, classes }: Dataset, most: number): Int32Array {
  const sizes = classes.map(() => 0);
  for (let row = 0; row < labels.length; row++) sizes[labels[row]]++;
  const allowance = Math.max(evenShare(most, sizes), 1);
  const picked: number[] = [];
  let first = 0;
  // The sample is in the order of its hashes.
  for (const size of sizes) {
    for (let rank = 0; rank < size && rank + 1 <= allowance; rank++) picked.push(first + rank);
    first += size;
  }
  return Int32Array.from(picked);
}

/** Scales `weights` so that the rows of each class together weigh its total. */
export function standingFor(
  rows: Int32Array,
  labels: Int32Array,
  weights: Float64Array,
  totals: Float64Array,
): Float64Array {
  const picked = new Float64Array(totals.length);
  for (const row of rows) picked[labels[row]] += weights[row];
  return Float64Array.from(rows, (row) => weights[row] * (totals[labels[row]] / picked[labels[row]]));
}
