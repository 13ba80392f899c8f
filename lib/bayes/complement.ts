import { type Likelihood, likelihoodOf } from "./feature-weights.ts";
import { classTotals, featureTotals, type SparseCounts } from "./sparse-counts.ts";

/** With no smoothing, a feature of one class alone would score it infinitely high. */
const LEAST_ALPHA = 1e-10;

/** Each occurrence adds -log P(feature | all the other classes). Rennie, Shih, Teevan and Karger, 2003. */
export function fitComplement(table: SparseCounts, classCount: number, smoothing: number): Likelihood {
  const { offsets, classes, counts } = table;
  const alpha = Math.max(smoothing, LEAST_ALPHA);
  const byFeature = featureTotals(table);
  const byClass = classTotals(table, classCount);
  const total = byClass.reduce((sum, count) => sum + count, 0);
  return likelihoodOf(alpha, ({ log, smoothed }) => {
    const shared = byFeature.map((count) => -smoothed(count));
    const gains = new Float64Array(counts.length);
    for (let feature = 0; feature < shared.length; feature++) {
      for (let entry = offsets[feature]; entry < offsets[feature + 1]; entry++) {
        gains[entry] = -smoothed(byFeature[feature] - counts[entry]) - shared[feature];
      }
    }
    const unseen = byClass.map((own) => log(total - own + alpha * shared.length));
    return { offsets, classes, gains, shared, unseen };
  });
}
