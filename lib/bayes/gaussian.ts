/** For each class: the weight seen, the mean, and the weighted sum of squared deviations from it. */
export interface Moments {
  weights: Float64Array;
  means: Float64Array;
  squares: Float64Array;
}

export interface Normals {
  means: Float64Array;
  variances: Float64Array;
}

/** A share of the column's own variance, so that no unit of measure matters. */
const LEAST_VARIANCE_SHARE = 1e-9;
/** Keeps an absurd value's score finite. */
const LARGEST_PENALTY = 1e200;

export function emptyMoments(classCount: number): Moments {
  const zeros = () => new Float64Array(classCount);
  return { weights: zeros(), means: zeros(), squares: zeros() };
}

/**
 * Adds a group of values to a class (Chan, Golub and LeVeque). One value is a group with no squares;
 * a negative weight and squares take a group out.
 */
export function addGroup(into: Moments, label: number, weight: number, mean: number, squares: number): void {
  const before = into.weights[label];
  const after = before + weight;
  if (after <= 1e-12 * before) {
    into.weights[label] = into.means[label] = into.squares[label] = 0;
    return;
  }
  const gap = mean - into.means[label];
  const shift = gap * (weight / after);
  into.weights[label] = after;
  into.means[label] += shift;
  into.squares[label] += squares + gap * shift * before;
}

/** Adds, or with `sign` -1 takes out, moments whose classes have other numbers in `into`. */
export function mergeMoments(
  into: Moments,
  part: Moments,
  classOf: (label: number) => number,
  sign = 1,
): void {
  part.weights.forEach((weight, label) => {
    if (weight > 0)
      addGroup(into, classOf(label), sign * weight, part.means[label], sign * part.squares[label]);
  });
}

export function overallMoments(moments: Moments): { weight: number; mean: number; variance: number } {
  const all = emptyMoments(1);
  mergeMoments(all, moments, () => 0);
  const weight = all.weights[0];
  return { weight, mean: all.means[0], variance: weight > 0 ? Math.max(all.squares[0], 0) / weight : 0 };
}

export function fitGaussian(moments: Moments): Normals {
  const { mean, variance } = overallMoments(moments);
  const floor = variance > 0 ? Math.max(LEAST_VARIANCE_SHARE * variance, 1e-300) : 1;
  // A class that never had a value here looks like the column as a whole.
  return {
    means: moments.weights.map((weight, label) => (weight > 0 ? moments.means[label] : mean)),
    variances: moments.weights.map((weight, label) =>
      Math.max(weight > 0 ? moments.squares[label] / weight : variance, floor),
    ),
  };
}

/** From several columns' normals, one after another: adds the log densities of some columns' values to each class's score. */
export function gaussianSummer({ means, variances }: Normals) {
  const peaks = variances.map((variance) => -0.5 * Math.log(2 * Math.PI * variance));
  const steepness = variances.map((variance) => 0.5 / variance);
  return (columns: Int32Array, values: Float64Array, count: number, scores: Float64Array): void => {
    for (let label = 0; label < scores.length; label++) {
      let score = 0;
      for (let index = 0; index < count; index++) {
        const at = Math.imul(columns[index], scores.length) + label;
        const gap = values[index] - means[at];
        score += peaks[at] - Math.min(gap * gap * steepness[at], LARGEST_PENALTY);
      }
      scores[label] += score;
    }
  };
}
