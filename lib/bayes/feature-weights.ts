/** The features that a row shows, and how much of each. */
export interface Features {
  count: number;
  ids: Int32Array;
  amounts: Float64Array;
}

export interface Likelihood {
  /** Adds the log-likelihood of the features to each class's score. */
  add(features: Features, scores: Float64Array): void;
}

/**
 * Every counted likelihood takes this form, which visits only the classes that have seen a feature:
 * score[class] = constant[class] + Σ amount × (unseen[class] + shared[feature] + gains[feature, class]).
 */
export interface FeatureWeights {
  offsets: Int32Array;
  classes: Uint16Array;
  gains: Float64Array | Int32Array;
  unseen: Float64Array;
  shared?: Float64Array;
  constant?: Float64Array;
  /** Works out these features' gains, if each is left out until it is first met: a cold start meets few. */
  fillGains?(features: Features): void;
}

/** Where the entries of each of a row's features start and stop. */
let spans = new Int32Array(0);

export function addFeatures(weights: FeatureWeights, features: Features, scores: Float64Array): void {
  const { offsets, classes, gains, unseen, shared, constant, fillGains } = weights;
  const { count, ids, amounts } = features;
  if (spans.length < 2 * count) spans = new Int32Array(4 * count);
  const own = spans;
  fillGains?.(features);
  let total = 0;
  let common = 0;
  // A large model is not in the processor's cache. This loop has no branch to guess, so its reads all overlap.
  for (let index = 0; index < count; index++) {
    const start = offsets[ids[index]];
    own[2 * index] = start;
    own[2 * index + 1] = offsets[ids[index] + 1];

    total += amounts[index];
    if (shared) common += amounts[index] * shared[ids[index]];
  }
  for (let index = 0; index < count; index++) {
    const amount = amounts[index];
    const start = own[2 * index];
    const stop = own[2 * index + 1];
    // A common feature has an entry for every class.
    if (stop - start === unseen.length)
      for (let label = 0; label < unseen.length; label++) scores[label] += amount * gains[start + label];
    else for (let entry = start; entry < stop; entry++) scores[classes[entry]] += amount * gains[entry];
  }
  for (let label = 0; label < unseen.length; label++) {
    scores[label] += total * unseen[label] + common + (constant ? constant[label] : 0);
  }
}

/** `smoothed(count)` is `log(count + alpha)`. */
export interface Logarithms {
  log(value: number): number;
  smoothed(count: number): number;
}

const TABULATED_COUNTS = 256;

/** Makes a likelihood of weights that are sums of logarithms, some of which may be of zero. */
export function likelihoodOf(alpha: number, weigh: (logarithms: Logarithms) => FeatureWeights): Likelihood {
  if (alpha > 0) {
    // Most counts are small whole numbers, and a large vocabulary has millions of them.
    const small = new Float64Array(TABULATED_COUNTS).fill(Number.NaN);
    const smoothed = (count: number) => {
      if ((count & (TABULATED_COUNTS - 1)) !== count) return Math.log(count + alpha);
      if (Number.isNaN(small[count])) small[count] = Math.log(count + alpha);
      return small[count];
    };
    const weights = weigh({ log: Math.log, smoothed });
    return { add: (features, scores) => addFeatures(weights, features, scores) };
  }
  // Infinities would not cancel, so the factors that are zero are tallied apart from the rest.
  const weighBy = (log: (value: number) => number) => weigh({ log, smoothed: log });
  const finite = weighBy((value) => (value > 0 ? Math.log(value) : 0));
  const zeros = weighBy((value) => (value > 0 ? 0 : 1));
  return {
    add(features, scores) {
      const zeroFactors = new Float64Array(finite.unseen.length);
      addFeatures(finite, features, scores);
      addFeatures(zeros, features, zeroFactors);
      zeroFactors.forEach((factors, label) => {
        if (factors > 1e-9) scores[label] = Number.NEGATIVE_INFINITY;
      });
    },
  };
}
