import { argmax } from "../../bayes/posterior.ts";
import { FORMAT, type Model } from "../../classify/artifact.ts";
import { margin } from "../../classify/explain.ts";
import { RowScorer } from "../../classify/row-scorer.ts";
import type { ColumnCounts } from "../counting/column-counter.ts";
import { type Dataset, pickRows, standingFor } from "./dataset.ts";
import { foldRemover } from "./fold-counts.ts";
import type { HeldOutScores, Learned } from "./learned.ts";
import { repeatsOf } from "./repeats.ts";

const MOST_FOLDS = 10;
/** Bounds on the work: rows × columns × classes scored, and counts copied over all folds. */
const MOST_TERMS = 10_000_000;
const MOST_COUNTS = 2_000_000;
/** One wild density must not decide a column's importance. */
const LARGEST_SUPPORT = 10;

type Build = (counts: readonly ColumnCounts[]) => Pick<Model, "priors" | "columns" | "terms">;

/** Scores sampled rows, a fold at a time, with the model that `build` makes of the counts without them. */
export function scoreInFolds(dataset: Dataset, build: Build): Pick<Learned, "heldOut" | "support"> {
  const { sample, columns, classes, variant } = dataset;
  const rows = pickRows(dataset, Math.max(MOST_TERMS / ((columns.length + 2) * classes.length), 200));
  const heldOut: HeldOutScores = {
    rows,
    weights: standingFor(rows, sample.labels, sample.weights, dataset.classWeights),
    probabilities: new Float64Array(rows.length * classes.length),
    informed: new Uint8Array(rows.length),
  };
  const support = new Float64Array(columns.length);
  const { times } = repeatsOf(sample, columns);
  const withheld = sample.weights.map((weight, row) => weight / times[row]);
  heldOut.repeats = Float64Array.from(rows, (row) => times[row]);
  const folds = foldCount(dataset, rows, withheld);
  const removers = columns.map((column) => foldRemover(column, classes.length));
  for (let fold = 0; fold < folds; fold++) {
    const labels = new Int32Array(sample.labels.length).fill(-1);
    for (let index = fold; index < rows.length; index += folds)
      labels[rows[index]] = sample.labels[rows[index]];
    const rest = columns.map((column, index) =>
      removers[index](column.countSample(labels, withheld, classes.length)),
    );
    const model = build(rest);
    // The sample's columns go by their keys.
    const keyed = model.columns.map((column, index) => ({ ...column, name: columns[index].key }));
    const scorer = new RowScorer({
      ...model,
      format: FORMAT,
      variant,
      label: "",
      rows: 0,
      classes,
      columns: keyed,
    });
    for (let index = fold; index < rows.length; index += folds)
      scoreRow(scorer, dataset, { heldOut, support }, index);
  }
  return { heldOut, support };
}

/** Enough that a fold takes a tenth of a class at most, where the work allows. */
function foldCount(
  { sample, classWeights, columns }: Dataset,
  rows: Int32Array,
  withheld: Float64Array,
): number {
  const taken = new Float64Array(classWeights.length);
  for (const row of rows) taken[sample.labels[row]] += withheld[row] / classWeights[sample.labels[row]];
  const size = columns.reduce(
    (total, { counts }) => total + (counts.features?.table.counts.length ?? taken.length),
    0,
  );
  const wanted = Math.ceil(MOST_FOLDS * Math.max(...taken) - 1e-6);
  return Math.max(Math.min(wanted, rows.length, Math.max(Math.floor(MOST_COUNTS / size), 3)), 1);
}

function scoreRow(
  scorer: RowScorer,
  { sample, columns }: Dataset,
  { heldOut, support }: Pick<Learned, "heldOut" | "support">,
  index: number,
): void {
  const { batch } = columns[0];
  const row = heldOut.rows[index];
  const offset = index * scorer.scores.length;
  heldOut.informed[index] = Number(
    scorer.score(batch, row, scorer.bind(batch.columns), heldOut.probabilities, offset),
  );
  const own = sample.labels[row];
  const rival = argmax(scorer.scores, own);
  const { scores } = scorer;
  for (const term of scorer.scorers) {
    scores[own] = scores[rival] = 0;
    term.add(scores);
    const push = Math.max(Math.min(margin(scores, own, rival), LARGEST_SUPPORT), -LARGEST_SUPPORT);
    for (const column of term.columns)
      support[column] += (push * heldOut.weights[index]) / term.columns.length;
  }
}
