import type { Column, Term } from "../../classify/artifact.ts";

/** How sampled rows score when they are left out of what was learned. */
export interface HeldOutScores {
  /** Into the sample. */
  rows: Int32Array;
  /** The weight in the data that each row stands for. */
  weights: Float64Array;
  /** The separate observations behind each row, where those were not spread over rows of their own. */
  repeats?: Float64Array;
  /** Row by row, one for each class, under the learned priors. */
  probabilities: Float64Array;
  /** Zero for a row that gave no evidence. */
  informed: Uint8Array;
}

/** What a learner makes of a dataset. Columns are in the dataset's order. */
export interface Learned {
  priors: Float64Array;
  bias?: Float64Array;
  columns: Column[];
  terms: Term[];
  heldOut: HeldOutScores;
  /** More rows, left out of the counts but not of the tuning: good for finding doubtful ones, not for measuring. */
  tuning?: HeldOutScores;
  /** For each column: how far it pushed rows to their own class and from its closest rival, in all. */
  support: Float64Array;
  /** Rows that were taken as copies of others. */
  copies: number;
}
