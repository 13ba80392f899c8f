import type { Model } from "./artifact.ts";

export type Rules = Pick<Model, "thresholds" | "abstainBelow">;

/**
 * The class to answer with. A class that has a threshold is the answer from there up and not below;
 * of several that reach theirs, or of the classes without one, the likeliest wins.
 */
export function chooseLabel(
  probabilities: Float64Array,
  offset: number,
  classCount: number,
  rules: Rules,
): number {
  const { thresholds } = rules;
  let best = 0;
  let bestRank = Number.NEGATIVE_INFINITY;
  for (let label = 0; label < classCount; label++) {
    let rank = probabilities[offset + label];
    if (thresholds && thresholds[label] >= 0) rank += rank >= thresholds[label] ? 2 : -2;
    if (rank <= bestRank) continue;
    best = label;
    bestRank = rank;
  }
  return best;
}

export function isTooUnsure(
  label: number,
  probability: number,
  { thresholds, abstainBelow }: Rules,
): boolean {
  return probability < Math.max(thresholds?.[label] ?? 0, abstainBelow?.[label] ?? 0);
}
