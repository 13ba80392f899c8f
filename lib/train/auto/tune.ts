import { minimise } from "../../bayes/minimise.ts";
import { argmax, shares, sum } from "../../bayes/posterior.ts";
import { standingFor } from "../fitting/dataset.ts";
import { membersOf, type Observations } from "./observations.ts";
import { ScoreMatrix } from "./score-matrix.ts";
import type { TableColumn } from "./table-columns.ts";
import { TableViews } from "./table-views.ts";
import { TuningLoss, type TuningRows } from "./tuning-loss.ts";
import type { View } from "./view.ts";

export interface Material {
  tables: TableColumn[];
  textsOf(observations: Observations): View[];
  /** Counted once over all observations, since each is left out of its own scores anyway. */
  wide: View[];
  tokensPerRow: number;
}

export interface Tuned {
  /** The views that got a weight, with `weights[label * width + slot]`. */
  views: { view: View; weights: Float64Array }[];
  /** With the log priors in it. */
  bias: Float64Array;
  rows: TuningRows;
  /** The tuning rows' log probabilities, up to a constant a row. */
  scores: Float64Array;
  /** For each view's columns: how far it pushed the tuning rows to their class and from its closest rival. */
  support: [columns: number[], support: number][];
  /** Rows × classes × scores. */
  work: number;
}

/** Bounds on the tuning rows, as rows × classes × scores, tokens or columns. */
const BUDGET = { table: 4e6, text: 1.2e7, tokens: 3e7, wide: 2e7 };
/** Finding a feature costs about as much as adding its gains to this many classes. */
const COST_OF_A_LOOKUP = 20;
const ROWS = { fewest: 400, mostWithText: 8000, mostWithTextOfAPart: 4000, screening: 2000 };
const STEPS = { singles: 15, all: 40, without: 6 };
/** What costly slots must take off the loss: a share of it, beyond what each would by chance. */
const WORTHWHILE = { share: 0.01, aSlot: 0.5 };

/** Counts the views, and fits their weights to the scores that observations get when they are left out. */
export function tune(observations: Observations, { tables, textsOf, wide, tokensPerRow }: Material): Tuned {
  const { classCount } = observations;
  const texts = textsOf(observations);
  const few = spread(observations, Math.min(ROWS.screening, BUDGET.table / classCount / 4));
  const table = new TableViews(observations, tables, few.observations);
  const tableSlots = wide.length + table.singles.length + table.mostGroups;
  const textSlots = sum(texts.map(({ width }) => width));
  const affordable = Math.min(
    BUDGET.wide / (classCount * (tables.length + 1)),
    1 / (classCount * (tableSlots / BUDGET.table + textSlots / BUDGET.text)),
    texts.length > 0
      ? Math.min(
          observations.partial ? ROWS.mostWithTextOfAPart : ROWS.mostWithText,
          BUDGET.tokens / (Math.max(classCount, COST_OF_A_LOOKUP) * tokensPerRow),
        )
      : Number.POSITIVE_INFINITY,
  );
  const rows = spread(observations, Math.max(affordable, ROWS.fewest));
  const matrix = new ScoreMatrix(rows.observations, classCount, tableSlots + textSlots);
  const logPriors = shares(observations.totals).map(Math.log);
  const fitWeights = (views: readonly View[], steps: number, from: Float64Array, silent: number[] = []) => {
    matrix.add(views);
    const loss = new TuningLoss(matrix, rows, logPriors);
    const start = loss.centre.slice();
    start.set(from);
    loss.silence(silent, start);
    return { loss, point: minimise(loss, start, steps) };
  };
  const hasGroups = table.mostGroups > 0;
  let fitted = fitWeights(
    [...texts, ...wide, ...table.singles],
    hasGroups ? STEPS.singles : STEPS.all,
    logPriors,
  );
  if (hasGroups)
    fitted = fitWeights(table.groups(rows.observations, fitted.loss.probabilities), STEPS.all, fitted.point);
  let silent: number[] = [];
  for (const { view, slot } of matrix.views) {
    for (const costly of view.costlySlots ?? []) {
      const fewer = [...silent, ...costly.map((own) => slot + own)];
      const trial = fitWeights([], STEPS.without, fitted.point, fewer);
      const bar = (1 + WORTHWHILE.share) * fitted.loss.value + WORTHWHILE.aSlot * costly.length;
      if (trial.loss.value < bar) [fitted, silent] = [trial, fewer];
    }
  }

  const { weights, probabilities } = fitted.loss;
  const views = matrix.views.map(({ view, slot }) => ({
    view,
    slot,
    weights: Float64Array.from(
      { length: classCount * view.width },
      (_, at) => weights[Math.floor(at / view.width) * matrix.width + slot + (at % view.width)],
    ),
  }));
  return {
    views: views.filter(({ view, slot, weights }) =>
      matters(view, weights, () => matrix.spreads(slot, 1)[0]),
    ),
    bias: fitted.point.slice(0, classCount),
    rows,
    scores: probabilities.map((probability) => Math.log(probability + 1e-300)),
    support: supportOf(matrix, rows, fitted.loss),
    work: matrix.values.length,
  };
}

/** A refinement that moves scores by less than this, as a root mean square, only costs time. */
const FAINTEST = 0.02;

function matters({ isRefinement }: View, weights: Float64Array, spread: () => number): boolean {
  const largest = weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0);
  return largest > 0 && (!isRefinement || largest * Math.sqrt(spread()) >= FAINTEST);
}

/** About `most` observations; small classes get more than their share and are weighted back. */
function spread(observations: Observations, most: number): TuningRows {
  const { classCount, labels, mass, totals, tunable } = observations;
  const members = membersOf(observations);
  const count = sum(members.map(({ length }) => length));
  const priors = shares(totals);
  const picked = members.flatMap((own, label) => {
    if (!tunable[label] || tunable.lastIndexOf(true) === tunable.indexOf(true)) return [];
    if (most >= 0.8 * count) return own;
    // A fifth of each class stays apart, for the report.
    const wanted = Math.ceil(Math.min(most * Math.max(priors[label], 1 / classCount / 4), 0.8 * own.length));
    return Array.from({ length: wanted }, (_, rank) => own[Math.floor(((rank + 0.5) * own.length) / wanted)]);
  });
  const chosen = Int32Array.from(picked);
  const chosenMass = sum(picked.map((observation) => mass[observation]));
  const weights = standingFor(
    chosen,
    labels,
    mass,
    priors.map((prior) => prior * chosenMass),
  );
  return { observations: chosen, labels: chosen.map((observation) => labels[observation]), weights, tunable };
}

function supportOf(
  matrix: ScoreMatrix,
  rows: TuningRows,
  { weights, probabilities }: TuningLoss,
): Tuned["support"] {
  const { classCount, stride, width, values } = matrix;
  const bySlot = new Float64Array(width);
  // Each class counts alike, and its rival is the one that is likeliest for its rows on the whole.
  const sizes = new Float64Array(classCount);
  const confusion = new Float64Array(classCount * classCount);
  rows.labels.forEach((label, row) => {
    sizes[label]++;
    for (let other = 0; other < classCount; other++)
      confusion[label * classCount + other] += probabilities[row * classCount + other];
  });
  const rivals = sizes.map((_, label) =>
    argmax(confusion.subarray(label * classCount, (label + 1) * classCount), label),
  );
  rows.labels.forEach((label, row) => {
    const rival = rivals[label];
    const [own, other] = [(row * classCount + label) * stride, (row * classCount + rival) * stride];
    for (let slot = 0; slot < width; slot++) {
      bySlot[slot] +=
        (values[own + slot] * weights[label * width + slot] -
          values[other + slot] * weights[rival * width + slot]) /
        sizes[label];
    }
  });
  return matrix.views.map(({ view, slot }) => [view.columns, sum(bySlot.subarray(slot, slot + view.width))]);
}

/** Log probabilities, up to a constant a row, of observations that are left out or were never counted. */
export function scoreObservations({ views, bias }: Tuned, observations: Int32Array): Float64Array {
  const classCount = bias.length;
  const scores = new Float64Array(observations.length * classCount);
  const part = new Float64Array(Math.max(...views.map(({ weights }) => weights.length), 0));
  for (const { view } of views) view.prepare?.(observations);
  observations.forEach((observation, row) => {
    scores.set(bias, row * classCount);
    for (const { view, weights } of views) {
      if (!view.score(observation, part, weights)) continue;
      for (let label = 0, at = 0; label < classCount; label++) {
        for (const stop = at + view.width; at < stop; at++)
          scores[row * classCount + label] += weights[at] * part[at];
      }
    }
  });
  return scores;
}
