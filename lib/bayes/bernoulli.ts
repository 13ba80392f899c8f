import { type Likelihood, likelihoodOf } from "./feature-weights.ts";
import { featureCount, type SparseCounts } from "./sparse-counts.ts";

/**
 * P(present | class) = (documents with it + alpha) / (documents + 2 alpha), and every absent feature counts
 * too: the score starts from all of them absent, and a present one swaps its factor.
 */
export function fitBernoulli(table: SparseCounts, documents: Float64Array, alpha: number): Likelihood {
  const { offsets, classes, counts } = table;
  const features = featureCount(table);
  return likelihoodOf(alpha, ({ log, smoothed }) => {
    const floor = smoothed(0);
    const neverSeen = documents.map(smoothed);
    const constant = documents.map((total, label) =>
      total > 0 ? features * (neverSeen[label] - log(total + 2 * alpha)) : -features * log(2),
    );
    const gains = new Float64Array(counts.length);
    for (let entry = 0; entry < gains.length; entry++) {
      const label = classes[entry];
      const absent = smoothed(Math.max(documents[label] - counts[entry], 0)) - neverSeen[label];
      constant[label] += absent;
      gains[entry] = smoothed(counts[entry]) - floor - absent;
    }
    return { offsets, classes, gains, constant, unseen: neverSeen.map((absent) => floor - absent) };
  });
}
