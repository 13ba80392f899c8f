import { fitBernoulli } from "../bayes/bernoulli.ts";
import { fitComplement } from "../bayes/complement.ts";
import type { Features, Likelihood } from "../bayes/feature-weights.ts";
import { gaussianScorer } from "../bayes/gaussian.ts";
import { fitMultinomial } from "../bayes/multinomial.ts";
import { columnsOf, type Term } from "./artifact.ts";
import { type Cell, USABLE } from "./cells.ts";

/** A term of the sum, tied to the cells that it reads. */
export interface Scorer {
  columns: number[];
  /** Adds the term to each class's score. False, with nothing added, when the row gives it no evidence. */
  add(scores: Float64Array): boolean;
  /** For a term that sums over features: those of the row, and the likelihood that weighs them. */
  bag?: { features: Features; likelihood: Likelihood };
}

export function scorerOf(term: Term, cells: readonly Cell[], classCount: number): Scorer {
  const columns = columnsOf(term);
  const cell = cells[columns[0]];
  const whenUsable = (add: (scores: Float64Array) => void) => (scores: Float64Array) => {
    if (cell.state !== USABLE) return false;
    add(scores);
    return true;
  };
  if (term.type === "gaussian") {
    const addDensity = gaussianScorer(term);
    return { columns, add: whenUsable((scores) => addDensity(cell.number, scores)) };
  }
  const likelihood = countedLikelihood(term, classCount);
  if (term.type === "amounts") return amountsScorer(columns, cells, likelihood);
  if (term.type === "presence") {
    const [absent, present] = [oneFeature(0), oneFeature(1)];
    return {
      columns,
      add: whenUsable((scores) => likelihood.add(cell.number > 0 ? present : absent, scores)),
    };
  }
  const add = whenUsable((scores) => likelihood.add(cell, scores));
  return { columns, add, bag: term.type === "categorical" ? undefined : { features: cell, likelihood } };
}

export function oneFeature(id: number, amount = 1): Features {
  return { count: 1, ids: Int32Array.of(id), amounts: Float64Array.of(amount) };
}

export function countedLikelihood(term: Extract<Term, { alpha: number }>, classCount: number): Likelihood {
  if (term.type === "bernoulli") return fitBernoulli(term.table, term.documents, term.alpha);
  const complement = (term.type === "amounts" ? term.likelihood : term.type) === "complement";
  return (complement ? fitComplement : fitMultinomial)(term.table, classCount, term.alpha);
}

function amountsScorer(columns: number[], cells: readonly Cell[], likelihood: Likelihood): Scorer {
  const features = {
    count: 0,
    ids: new Int32Array(columns.length),
    amounts: new Float64Array(columns.length),
  };
  return {
    columns,
    bag: { features, likelihood },
    add(scores) {
      features.count = 0;
      for (let id = 0; id < columns.length; id++) {
        const cell = cells[columns[id]];
        if (cell.state !== USABLE || cell.number <= 0) continue;
        features.ids[features.count] = id;
        features.amounts[features.count++] = cell.number;
      }
      if (features.count > 0) likelihood.add(features, scores);
      return features.count > 0;
    },
  };
}
