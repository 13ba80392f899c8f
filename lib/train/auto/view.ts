import type { ModelBuilder } from "./model-builder.ts";
import type { Observations } from "./observations.ts";

/** What a weight is expected to be, and how firmly. */
export interface WeightPrior {
  centre: number;
  ridge: number;
  /** A cost for being above zero, which lets useless views drop out. */
  toll: number;
  signed: boolean;
  /** Each class may have a weight of its own, held near the shared one. */
  byClass: boolean;
}

/** A counted likelihood of a column or a few. Tuning gives it a weight; a view of a text has several. */
export interface View {
  /** Into the dataset's columns. */
  columns: number[];
  /** Scores for each class. */
  width: number;
  /** `spread` gives the mean square of one of its scores over the `rows` tuning rows. */
  priors(spread: (slot: number) => number, rows: number): WeightPrior[];
  /** Must be told of observations before they are scored. */
  prepare?(observations: Int32Array): void;
  /** It only refines other views, and takes time to score: it goes if it hardly moves a score. */
  isRefinement?: boolean;
  /** Runs of its slots that make a model so much larger and slower that they must earn their place. */
  costlySlots?: number[][];
  /**
   * Writes `into[label * width + slot]` with the observation left out. False, when all would be zero.
   * Given its `weights`, it may pass over the slots that have none.
   */
  score(observation: number, into: Float64Array, weights?: Float64Array): boolean;
  /** `weights[label * width + slot]`. */
  emit(weights: Float64Array, model: ModelBuilder): void;
}

const RIDGE = { single: 3, group: 2, signed: 2 };

/** A view that a column starts with: with too few rows to tune on, these weights stand. */
export const expected =
  (centre: number, signed = false) =>
  (): WeightPrior[] => [
    { centre, ridge: signed ? RIDGE.signed : RIDGE.single, toll: 0, signed, byClass: true },
  ];

/** A view that has to earn its weight. */
export const optional = (columnCount: number) => (): WeightPrior[] => [
  { centre: 0, ridge: columnCount > 1 ? RIDGE.group : RIDGE.single, toll: 1, signed: false, byClass: true },
];

/** A view that is slow to score: its toll is about twice what chance gives the slope of the loss. */
export const beyondChance: View["priors"] = (spread, rows) =>
  optional(1)().map((prior) => ({ ...prior, toll: prior.toll + Math.sqrt(rows * spread(0)) }));

/** Very many views of one score each, under one weight. */
export function summed(views: readonly View[], { classCount, labels }: Observations): View {
  const part = new Float64Array(classCount);
  // View by view and once for all, since each view's counts then stay in the processor's cache.
  const sums = new Float64Array(labels.length * classCount);
  const known = new Uint8Array(labels.length);
  return {
    columns: views.flatMap(({ columns }) => columns),
    width: 1,
    priors: () => [{ centre: 0.25, ridge: RIDGE.single, toll: 0, signed: false, byClass: false }],
    prepare(observations) {
      const wanted = observations.filter((observation) => known[observation] === 0);
      for (const view of views) {
        for (const observation of wanted) {
          if (!view.score(observation, part)) continue;
          for (let label = 0; label < classCount; label++)
            sums[observation * classCount + label] += part[label];
        }
      }
      for (const observation of wanted) known[observation] = 1;
    },
    score(observation, into) {
      into.set(sums.subarray(observation * classCount, (observation + 1) * classCount));
      return true;
    },
    emit(weights, model) {
      for (const view of views) view.emit(weights, model);
    },
  };
}
