import { shares, sum } from "../../bayes/posterior.ts";
import { type Dataset, standingFor } from "../fitting/dataset.ts";
import type { HeldOutScores, Learned } from "../fitting/learned.ts";
import { honestScores, type Scored, temperatureOf, tempered } from "./honest-scores.ts";
import { ModelBuilder } from "./model-builder.ts";
import { type Observations, observe } from "./observations.ts";
import { tableColumns } from "./table-columns.ts";
import { wideViews } from "./table-views.ts";
import { TextView } from "./text-view.ts";
import { type Material, tune } from "./tune.ts";

const RICH_FEATURES_UP_TO = { tokens: 400_000, tokensPerRow: 64 };
/** Rows × classes × scores of a text that are kept for the folds. */
const MOST_REMEMBERED = 1.6e7;
/** Up to this size, each fold counts its texts afresh. */
const RECOUNTED = { rows: 2000, tokens: 600_000 };

/** Weighted Naive Bayes: many counted views of each column, blended by how they do on rows left out. */
export function learnAuto(dataset: Dataset): Learned {
  const observations = observe(dataset);
  const material = materialOf(dataset, observations);
  const tuned = tune(observations, material);
  const priors = shares(observations.totals);
  const logPriors = priors.map(Math.log);

  const honest = honestScores(observations, material, tuned);
  const labels = honest.observations.map((observation) => observations.labels[observation]);
  const standing = standingFor(
    honest.observations,
    observations.labels,
    observations.mass,
    observations.totals,
  );
  const rowWeights = standing.map((weight, row) => (tuned.rows.tunable[labels[row]] ? weight : 0));
  const toRows =
    sum(Float64Array.from(honest.observations, (observation) => observations.mass[observation])) /
    sum(standing);
  const temperature = temperatureOf(
    honest,
    labels,
    rowWeights.map((weight) => weight * toRows),
    logPriors,
  );

  const model = new ModelBuilder(dataset.columns);
  for (const { view, weights } of tuned.views)
    view.emit(
      weights.map((weight) => temperature * weight),
      model,
    );
  for (const { column, category } of material.tables) {
    if (!category) continue;
    const learned = Object.assign(model.columns[column], { vocabulary: category.vocabulary });
    learned.names = dataset.columns[column].commonCategories(learned);
  }
  const support = new Float64Array(dataset.columns.length);
  for (const [columns, amount] of tuned.support)
    for (const column of columns) support[column] += amount / columns.length;
  const inSample = ({ observations: scored, scores }: Scored): HeldOutScores => ({
    rows: scored.map((observation) => observations.rows[observation]),
    weights: standingFor(scored, observations.labels, observations.mass, observations.totals),
    probabilities: tempered(scores, logPriors, temperature),
    informed: Uint8Array.from(scored, (observation) =>
      Number(dataset.columns.some((column) => column.lengthAt(observations.rows[observation]) > 0)),
    ),
  });
  return {
    priors,
    bias: tuned.bias.map((bias, label) => temperature * (bias - logPriors[label])),
    columns: model.columns,
    terms: model.terms(),
    heldOut: inSample(honest),
    tuning: inSample({ observations: tuned.rows.observations, scores: tuned.scores }),
    support,
    copies: observations.copies,
  };
}

function materialOf({ columns }: Dataset, observations: Observations): Material {
  const { rows, classCount } = observations;
  const texts = [...columns.entries()].filter(([, { kind }]) => kind === "text");
  const lengths = texts.map(([, column]) => column.meanLength(rows));
  const tokensPerRow = sum(lengths.map(({ tokens }) => tokens));
  const options = {
    rich:
      tokensPerRow <= RICH_FEATURES_UP_TO.tokensPerRow &&
      tokensPerRow * rows.length <= RICH_FEATURES_UP_TO.tokens,
    columnCount: columns.length,
  };
  const countTexts = (counted: Observations) =>
    texts.map(
      ([index, column], at) => new TextView(column, index, counted, { ...options, length: lengths[at] }),
    );
  const views = countTexts(observations);
  if (rows.length * classCount * sum(views.map(({ width }) => width)) < MOST_REMEMBERED) {
    for (const view of views) view.remember();
  }
  // In few rows, the weights can learn a fold's labels from the trace that they leave in others' scores.
  const recounts = rows.length <= RECOUNTED.rows && tokensPerRow * rows.length <= RECOUNTED.tokens;
  const textsOf = (counted: Observations) =>
    recounts && counted !== observations ? countTexts(counted) : views;
  const tables = tableColumns(columns, observations);
  return { tables, textsOf, wide: wideViews(observations, tables), tokensPerRow };
}
