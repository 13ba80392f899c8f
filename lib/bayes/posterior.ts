/** The position of the largest value; the first of equals. */
export function argmax(values: ArrayLike<number>, except = -1): number {
  let best = except === 0 ? 1 : 0;
  for (let index = best + 1; index < values.length; index++) {
    if (index !== except && values[index] > values[best]) best = index;
  }
  return best;
}

/** Writes the probabilities that log scores stand for. False when every class is ruled out. */
export function toProbabilities(scores: Float64Array, into: Float64Array, offset = 0): boolean {
  // Measured from the best score, so that thousands of words cannot underflow.
  const best = scores[argmax(scores)];
  if (best === Number.NEGATIVE_INFINITY) return false;
  let total = 0;
  for (let label = 0; label < scores.length; label++) {
    const odds = Math.exp(scores[label] - best);
    into[offset + label] = odds;
    total += odds;
  }
  for (let label = 0; label < scores.length; label++) into[offset + label] /= total;
  return true;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

export function shares(values: ArrayLike<number>): Float64Array {
  const total = sum(values);
  return Float64Array.from(values, (value) => (total > 0 ? value / total : 0));
}
