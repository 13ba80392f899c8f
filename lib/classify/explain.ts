import { byClassMaker } from "./by-class.ts";
import type { Evidence, Explanation } from "./prediction.ts";
import type { RowScorer } from "./row-scorer.ts";
import type { Scorer } from "./terms.ts";

const LISTED_EVIDENCE = 20;
/** Stands for the infinite weight of what rules a class out, which JSON cannot hold. */
const DECISIVE = 1000;

/** How far `scores` favour one class over another, in log-odds. */
export function margin(scores: Float64Array, label: number, versus: number): number {
  const gap = scores[label] - scores[versus];
  if (Number.isFinite(gap)) return gap;
  return Number.isNaN(gap) ? 0 : Math.sign(gap) * DECISIVE;
}

/** Explains the row that `scorer` scored last. */
export function explain(scorer: RowScorer, informed: boolean, label: number, versus: number): Explanation {
  const { model, scores } = scorer;
  const scratch = new Float64Array(scores.length);
  const weigh = (add: (scores: Float64Array) => unknown) => {
    add(scratch.fill(0));
    return margin(scratch, label, versus);
  };
  const found = new Map<string, Evidence>();
  for (const term of informed ? scorer.scorers : []) {
    if (!term.add(scratch)) continue;
    for (const evidence of evidenceOf(term, scorer, weigh)) {
      const key = `${evidence.column}\0${evidence.value}`;
      const same = found.get(key);
      if (same) same.weight += evidence.weight;
      else found.set(key, evidence);
    }
  }
  const evidence = [...found.values()].sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
  const explanation: Explanation = {
    versus: model.classes[versus],
    base: margin(informed ? scorer.base : scorer.logPriors, label, versus),
    rest: evidence.splice(LISTED_EVIDENCE).reduce((total, { weight }) => total + weight, 0),
    evidence,
  };
  if (model.variant !== "auto") {
    const joints = Array.from(scores, (score) => (Number.isFinite(score) ? score : null));
    explanation.logJoint = byClassMaker<number | null>(model.classes)(joints);
  }
  return explanation;
}

function* evidenceOf(
  { columns, add, bag }: Scorer,
  { model, cells }: RowScorer,
  weigh: (add: (scores: Float64Array) => unknown) => number,
): Generator<Evidence> {
  const nameOf = (column: number) => model.columns[column].name;
  if (!bag) {
    // What columns say together is divided evenly among them.
    const weight = weigh(add) / columns.length;
    for (const column of columns) yield { column: nameOf(column), value: cells[column].text(), weight };
    return;
  }
  const { features, likelihood } = bag;
  const one = { count: 0, ids: new Int32Array(1), amounts: new Float64Array(1) };
  const addOne = (scores: Float64Array) => likelihood.add(one, scores);
  const ofNoFeatures = weigh(addOne);
  if (ofNoFeatures !== 0) yield { column: nameOf(columns[0]), value: "(absent words)", weight: ofNoFeatures };
  one.count = 1;
  const byToken: number[] = [];
  for (let index = 0; index < features.count; index++) {
    one.ids[0] = features.ids[index];
    one.amounts[0] = features.amounts[index];
    const weight = weigh(addOne) - ofNoFeatures;
    if (!features.sources) {
      const column = columns[one.ids[0]];
      yield { column: nameOf(column), value: cells[column].text(), weight };
      continue;
    }
    // Likewise between the words at the two ends of a feature.
    for (let end = 2 * index; end < 2 * index + 2; end++) {
      byToken[features.sources[end]] = (byToken[features.sources[end]] ?? 0) + weight / 2;
    }
  }
  for (const [token, weight] of byToken.entries()) {
    if (weight !== undefined)
      yield { column: nameOf(columns[0]), value: cells[columns[0]].word(token), weight };
  }
}
