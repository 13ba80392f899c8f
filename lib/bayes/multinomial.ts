import { type Features, type Likelihood, likelihoodOf } from "./feature-weights.ts";
import { classTotals, featureCount, type SparseCounts } from "./sparse-counts.ts";

/**
 * P(feature | class) = (count + alpha) / (the class's total + alpha × features), once for each occurrence.
 * Categorical Naive Bayes is the same arithmetic over a column's values, with one occurrence a row.
 */
export function fitMultinomial(table: SparseCounts, classCount: number, alpha: number): Likelihood {
  const { offsets, classes, counts } = table;
  const features = featureCount(table);
  const totals = classTotals(table, classCount);
  return likelihoodOf(alpha, ({ log, smoothed }) => {
    const floor = smoothed(0);
    const gains = new Float64Array(counts.length);
    const filled = new Uint8Array(features);
    const fillGains = ({ count, ids }: Features) => {
      for (let index = 0; index < count; index++) {
        const id = ids[index];
        if (filled[id] === 1) continue;
        filled[id] = 1;
        for (let entry = offsets[id]; entry < offsets[id + 1]; entry++)
          gains[entry] = smoothed(counts[entry]) - floor;
      }
    };
    // A class that never had a value here finds every value equally likely, even with no smoothing.
    const unseen = totals.map((total) =>
      total > 0 ? floor - log(total + alpha * features) : -log(features),
    );
    return { offsets, classes, gains, unseen, fillGains };
  });
}
