import {
  addPoint,
  BELL,
  fitBell,
  relativeDensities,
  type Scale,
  SUMS,
  standardise,
} from "../../bayes/bells.ts";
import type { Moments } from "../../bayes/gaussian.ts";
import type { Observations } from "./observations.ts";
import { expected, optional, type View } from "./view.ts";

/** A number column in standard deviations from its mean. */
export interface Standardised {
  column: number;
  scale: Scale;
  /** For each observation; NaN where there is none. */
  values: Float64Array;
}

export function standardised(column: number, values: Float64Array, sorted: Float64Array): Standardised {
  let mean = 0;
  let variance = 0;
  for (let at = 0; at < sorted.length; at++) mean += sorted[at] / sorted.length;
  for (let at = 0; at < sorted.length; at++) variance += (sorted[at] - mean) ** 2 / sorted.length;
  const scale = { mean, deviation: Math.sqrt(variance) || 1 };
  const scaled = new Float64Array(values.length);
  for (let at = 0; at < values.length; at++) scaled[at] = standardise(values[at], scale);
  return { column, scale, values: scaled };
}

/** Each class's sums over some observations, or all. */
export function sumsOf(
  { classCount, labels, mass }: Observations,
  first: Standardised,
  second?: Standardised,
  among?: Int32Array,
) {
  const sums = new Float64Array(classCount * SUMS);
  for (let step = 0, count = (among ?? labels).length; step < count; step++) {
    const index = among ? among[step] : step;
    const p = first.values[index];
    const q = second ? second.values[index] : 0;
    if (!Number.isNaN(p + q)) addPoint(sums, labels[index] * SUMS, mass[index], p, q);
  }
  return sums;
}

/**
 * The sums of a column's moments over all the data, unless outliers that the sample clips or lacks have bent
 * them. They are rounded, so that the last bits, which depend on how the rows were split, cannot steer the fit.
 */
function sumsOfAll(
  { weights, means, squares }: Moments,
  { mean, deviation }: Scale,
  unit: number,
  sampled: Float64Array,
) {
  const sums = new Float64Array(weights.length * SUMS);
  const rounded = (value: number) => Math.round(value * 2 ** 16) / 2 ** 16;
  let excess = 0;
  let compared = 0;
  weights.forEach((weight, label) => {
    if (weight === 0) return;
    const at = label * SUMS;
    const centre = rounded((means[label] - mean) / deviation);
    const square = rounded(squares[label] / weight / deviation ** 2) + centre * centre;
    sums[at] = Math.fround(weight / unit);
    sums[at + 1] = sums[at] * centre;
    sums[at + 3] = sums[at] * square;
    excess += sampled[at] * square - sampled[at + 3];
    compared += sampled[at];
  });
  return excess < 0.1 * compared ? sums : undefined;
}

/** A bell for each class, over one column or two. */
export class Bells {
  readonly first: Standardised;
  readonly second?: Standardised;
  readonly sums: Float64Array;
  /** The variance within classes. */
  readonly pooled: number;
  readonly bells: Float64Array;
  /** What comes out of the sums while an observation is scored. */
  readonly own: Float64Array;
  readonly #labels: Int32Array;
  readonly #rest = new Float64Array(SUMS);
  readonly #kept = new Float64Array(BELL);

  constructor(observations: Observations, first: Standardised, second?: Standardised, moments?: Moments) {
    const { classCount, partial } = observations;
    const sampled = sumsOf(observations, first, second);
    const ofAll = moments && partial && sumsOfAll(moments, first.scale, partial.unit, sampled);
    const sums = ofAll ?? sampled;
    let [within, total] = [1, 1];
    for (let at = 0; at < sums.length; at += SUMS) {
      if (sums[at] > 0) within += Math.max(sums[at + 3] - sums[at + 1] ** 2 / sums[at], 0);
      total += sums[at];
    }
    this.first = first;
    this.second = second;
    this.sums = sums;
    this.pooled = within / total;
    this.bells = new Float64Array(classCount * BELL);
    this.#labels = observations.labels;
    this.own = ofAll && partial ? partial.own : observations.own;
    for (let label = 0; label < classCount; label++) this.#fit(sums, label * SUMS, label);
  }

  score(observation: number, into: Float64Array): boolean {
    const p = this.first.values[observation];
    const q = this.second ? this.second.values[observation] : 0;
    if (Number.isNaN(p + q)) return false;
    const { bells, sums } = this;
    const label = this.#labels[observation];
    for (let at = 0; at < SUMS; at++) {
      this.#rest[at] = sums[label * SUMS + at];
      this.#kept[at] = bells[label * BELL + at];
    }
    addPoint(this.#rest, 0, -this.own[observation], p, q);
    this.#fit(this.#rest, 0, label);
    relativeDensities(bells, p, q, into);
    for (let at = 0; at < BELL; at++) bells[label * BELL + at] = this.#kept[at];
    return true;
  }

  #fit(sums: Float64Array, at: number, label: number): void {
    if (this.second) fitBell(sums, at, 1, 1, this.bells, label * BELL);
    else fitBell(sums, at, 2, this.pooled, this.bells, label * BELL);
  }
}

/** What the correlation of two columns adds to their bells alone. */
export function correlationView(observations: Observations, singles: readonly Bells[]): View {
  const together = new Bells(observations, singles[0].first, singles[1].first);
  const columns = singles.map(({ first }) => first.column);
  const alone = new Float64Array(observations.classCount);
  return {
    columns,
    width: 1,
    isRefinement: true,
    priors: optional(columns.length),
    score(observation, into) {
      if (!together.score(observation, into)) return false;
      for (const single of singles) {
        single.score(observation, alone);
        for (let label = 0; label < alone.length; label++) into[label] -= alone[label];
      }
      return true;
    },
    emit(weights, model) {
      for (const { first } of singles) model.columns[first.column].scale = first.scale;
      model.add({
        type: "bells",
        columns,
        weights,
        bells: together.bells,
        less: singles.map(({ bells }) => bells),
      });
    },
  };
}

/**
 * Bells of one shared width, whose log ratios are straight lines. With a weight that may be negative, which
 * undoes correlation between columns, the row stays in: that weight could read the label off a left-out score.
 */
export function lineView(bells: Bells, { classCount, labels }: Observations, signedFrom?: number): View {
  const { first, sums, pooled, own } = bells;
  const meanOf = (label: number, less = 0, value = 0) => {
    const weight = sums[label * SUMS] - less;
    return weight > 1e-6 ? (sums[label * SUMS + 1] - less * value) / weight : 0;
  };
  const means = Float64Array.from({ length: classCount }, (_, label) => meanOf(label));
  const slopes = means.map((mean) => mean / pooled);
  const intercepts = means.map((mean) => (-0.5 * mean * mean) / pooled);
  return {
    columns: [first.column],
    width: 1,
    priors: signedFrom === undefined ? optional(1) : expected(signedFrom, true),
    score(observation, into) {
      const value = first.values[observation];
      for (let label = 0; label < classCount; label++)
        into[label] = slopes[label] * value + intercepts[label];
      if (signedFrom === undefined) {
        const mean = meanOf(labels[observation], own[observation], value);
        into[labels[observation]] = (mean * (value - mean / 2)) / pooled;
      }
      return !Number.isNaN(value);
    },
    emit(weights, model) {
      const weighted = (values: Float64Array) => values.map((value, label) => value * weights[label]);
      model.columns[first.column].scale = first.scale;
      model.add({
        type: "line",
        column: first.column,
        slopes: weighted(slopes),
        intercepts: weighted(intercepts),
      });
    },
  };
}
