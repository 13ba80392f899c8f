import { toProbabilities } from "../../bayes/posterior.ts";
import { evenShare } from "../counting/sampler.ts";
import { membersOf, type Observations, without } from "./observations.ts";
import { type Material, scoreObservations, type Tuned, tune } from "./tune.ts";
import { chanceOfASlip } from "./tuning-loss.ts";

export interface Scored {
  /** Rising. */
  observations: Int32Array;
  /** Log probabilities, up to a constant a row. */
  scores: Float64Array;
}

const FOLDS = 5;
const FEWEST_FOLDS_RUN = 2;
/** Rows × classes × scores, over all the folds that are run. */
const FOLD_BUDGET = 1.2e7;
const SPARE = { fewest: 1000, usual: 2500, most: 10_000, fewestOfAClass: 20 };

/** Scores from weights and column groups that never saw the row: rows that tuning left spare, or else folds. */
export function honestScores(observations: Observations, material: Material, tuned: Tuned): Scored {
  const used = new Set(tuned.rows.observations);
  const members = membersOf(observations);
  const spare = members.map((own) => own.filter((observation) => !used.has(observation)));
  if (spare.flat().length < SPARE.fewest) return inFolds(observations, material, tuned);
  const wanted = Math.min(
    Math.max(used.size / 2, Math.min(used.size, SPARE.usual), SPARE.fewest),
    SPARE.most,
  );
  const allowance = Math.max(
    evenShare(
      wanted,
      spare.map(({ length }) => length),
    ),
    1,
  );
  const picked = spare.flatMap((own, label) => {
    // A handful of rows would measure a rare class worse than the little that tuning flatters it.
    if (own.length < Math.min(SPARE.fewestOfAClass, allowance)) return members[label];
    const count = Math.min(own.length, Math.floor(allowance));
    return Array.from({ length: count }, (_, rank) => own[Math.floor((rank * own.length) / count)]);
  });
  const chosen = Int32Array.from(picked);
  return { observations: chosen, scores: scoreObservations(tuned, chosen) };
}

function inFolds(observations: Observations, material: Material, { work }: Tuned): Scored {
  const { classCount, labels, records } = observations;
  const folds = Math.max(Math.min(Math.floor(FOLD_BUDGET / work), FOLDS, labels.length), FEWEST_FOLDS_RUN);
  const all = Int32Array.from(labels.keys());
  const scores = new Float64Array(labels.length * classCount);
  for (let fold = 0; fold < folds; fold++) {
    const left = all.filter((observation) => records[observation] % FOLDS === fold);
    const scored = scoreObservations(tune(without(observations, left), material), left);
    left.forEach((observation, row) => {
      scores.set(scored.subarray(row * classCount, (row + 1) * classCount), observation * classCount);
    });
  }
  const isScored = (observation: number) => records[observation] % FOLDS < folds;
  return {
    observations: all.filter(isScored),
    scores: scores.filter((_, at) => isScored(Math.floor(at / classCount))),
  };
}

/** How firmly the temperature is held at 1: folds of a handful of rows say little about the whole. */
const temperatureRidge = (rows: number) => 4 + 200 / rows;

/** The factor on all the evidence, from 0 to 1.5, that gives honest scores their least log-loss. */
export function temperatureOf(
  { scores }: Scored,
  labels: Int32Array,
  weights: Float64Array,
  logPriors: Float64Array,
): number {
  const classCount = logPriors.length;
  const slip = chanceOfASlip(labels.length, classCount);
  const slopeAt = (temperature: number) => {
    const probabilities = tempered(scores, logPriors, temperature);
    let slope = temperatureRidge(labels.length) * (temperature - 1);
    labels.forEach((own, row) => {
      const pull = weights[row] * (1 - slip / (probabilities[row * classCount + own] + slip));
      for (let label = 0, at = row * classCount; label < classCount; label++, at++) {
        slope += pull * (probabilities[at] - Number(label === own)) * (scores[at] - logPriors[label]);
      }
    });
    return slope;
  };
  let temperature = 0.75;
  for (let step = 0.375; step > 0.005; step /= 2) temperature += slopeAt(temperature) > 0 ? -step : step;
  return temperature;
}

export function tempered(scores: Float64Array, logPriors: Float64Array, temperature: number): Float64Array {
  const probabilities = new Float64Array(scores.length);
  const row = new Float64Array(logPriors.length);
  for (let first = 0; first < scores.length; first += row.length) {
    for (let label = 0; label < row.length; label++) {
      row[label] = logPriors[label] + temperature * (scores[first + label] - logPriors[label]);
    }
    toProbabilities(row, probabilities, first);
  }
  return probabilities;
}
