import { argmax, sum } from "../../bayes/posterior.ts";
import { chooseLabel, isTooUnsure, type Rules } from "../../classify/decision.ts";
import { toFourPlaces } from "../../figures.ts";
import type { Dataset } from "../fitting/dataset.ts";
import type { HeldOutScores, Learned } from "../fitting/learned.ts";
import type { HeldOut, Quality, Report } from "../report.ts";
import { logLoss, QualityMeter } from "./quality.ts";

const DOUBTFUL_ROWS = 20;
/** A row is doubtful when another class is at least this likely. */
const DOUBT = 0.7;

export function heldOutQuality(
  { classes, sample }: Dataset,
  heldOut: HeldOutScores,
  rules: Rules = {},
): Quality {
  const { probabilities } = heldOut;
  const meter = new QualityMeter(classes.length);
  heldOut.rows.forEach((row, index) => {
    const at = index * classes.length;
    const answer = chooseLabel(probabilities, at, classes.length, rules);
    const abstain = !heldOut.informed[index] || isTooUnsure(answer, probabilities[at + answer], rules);
    meter.add(probabilities, at, {
      actual: sample.labels[row],
      answer,
      abstain,
      weight: heldOut.weights[index],
    });
  });
  return meter.quality(classes);
}

/** One standard error; two imagined rows, one right and one wrong, keep it above zero. */
export function accuracyError(accuracy: number, { weights, repeats }: HeldOutScores): number {
  const rows =
    sum(weights) ** 2 / sum(weights.map((weight, row) => (weight * weight) / (repeats?.[row] ?? 1)));
  const smoothed = (accuracy * rows + 1) / (rows + 2);
  return Math.sqrt((smoothed * (1 - smoothed)) / rows);
}

/** Each held-out row's own result, by which a later version is compared with this one. */
export function rowResults({ classes, sample }: Dataset, heldOut: HeldOutScores): HeldOut {
  const rows = Array.from(heldOut.rows);
  const of = (index: number) =>
    heldOut.probabilities.subarray(index * classes.length, (index + 1) * classes.length);
  const labelSalts = classes.map((label) =>
    [...label].reduce((salt, part) => (31 * salt + part.charCodeAt(0)) % 2 ** 40, 0),
  );
  return {
    files: sample.fileNames,
    classes,
    id: rows.map((row) => sample.ids[row] + labelSalts[sample.labels[row]]),
    file: rows.map((row) => sample.files[row]),
    actual: rows.map((row) => sample.labels[row]),
    predicted: rows.map((_, index) => argmax(of(index))),
    loss: rows.map((row, index) => toFourPlaces(logLoss(of(index)[sample.labels[row]]))),
    weight: Array.from(heldOut.weights, (weight) => (weight < 0.01 ? weight : toFourPlaces(weight))),
  };
}

export function doubtfulRows({ classes, sample }: Dataset, { heldOut, tuning }: Learned): Report["doubtful"] {
  const { labels } = sample;
  const doubts = new Map<number, { predicted: number; probability: number; own: number }>();
  for (const { rows, probabilities } of tuning ? [tuning, heldOut] : [heldOut]) {
    rows.forEach((row, index) => {
      const byClass = probabilities.subarray(index * classes.length, (index + 1) * classes.length);
      const predicted = argmax(byClass);
      // With no other row of its class to learn from, a row cannot but look wrong.
      const hasPeers = labels[row - 1] === labels[row] || labels[row + 1] === labels[row];
      if (predicted === labels[row] || byClass[predicted] < DOUBT || !hasPeers) return;
      doubts.set(row, { predicted, probability: byClass[predicted], own: byClass[labels[row]] });
    });
  }
  return [...doubts]
    .sort(([, a], [, b]) => a.own - b.own)
    .slice(0, DOUBTFUL_ROWS)
    .map(([row, { predicted, probability }]) => ({
      file: sample.fileNames[sample.files[row]],
      line: sample.lines[row],
      label: classes[labels[row]],
      predicted: classes[predicted],
      probability,
    }));
}
