import { fitBernoulli } from "../bayes/bernoulli.ts";
import { fitComplement } from "../bayes/complement.ts";
import { addFeatures, type Features, type Likelihood } from "../bayes/feature-weights.ts";
import { gaussianScorer } from "../bayes/gaussian.ts";
import { fitMultinomial } from "../bayes/multinomial.ts";
import { columnsOf, type Model, type Term } from "./artifact.ts";
import { type Cell, USABLE } from "./cells.ts";
import { type AddTerm, bellsTerm, cellsTerm, lineTerm } from "./weighted-terms.ts";

/** A term of the sum, tied to the cells that it reads. */
export interface Scorer {
  columns: number[];
  add: AddTerm;
  /** For a term that sums over features: those of the row, and the likelihood that weighs them. */
  bag?: { features: Features & { sources?: Int32Array }; likelihood: Likelihood };
}

export function scorerOf(term: Term, cells: readonly Cell[], model: Model): Scorer {
  const columns = columnsOf(term);
  const cell = cells[columns[0]];
  const plain = (add: AddTerm): Scorer => ({ columns, add, bag: undefined });
  const whenUsable = (add: (scores: Float64Array) => void) =>
    plain((scores) => {
      if (cell.state === USABLE) add(scores);
      return cell.state === USABLE;
    });
  const ofFeatures = (likelihood: Likelihood, family = 0): Scorer => {
    const features = cell.words?.bags[family] ?? cell;
    return {
      ...whenUsable((scores) => likelihood.add(features, scores)),
      bag: cell.words && { features, likelihood },
    };
  };
  switch (term.type) {
    case "cells":
      return plain(cellsTerm(term, cells, model.columns));
    case "line":
      return plain(lineTerm(term, cells));
    case "bells":
      return plain(bellsTerm(term, cells));
    case "features":
      return ofFeatures({ add: (features, scores) => addFeatures(term, features, scores) }, term.family);
    case "gaussian": {
      const addDensity = gaussianScorer(term);
      return whenUsable((scores) => addDensity(cell.number, scores));
    }
    case "amounts":
      return amountsScorer(columns, cells, countedLikelihood(term, model.classes.length));
    case "presence": {
      const likelihood = countedLikelihood(term, model.classes.length);
      const [absent, present] = [oneFeature(0), oneFeature(1)];
      return whenUsable((scores) => likelihood.add(cell.number > 0 ? present : absent, scores));
    }
    default:
      return ofFeatures(countedLikelihood(term, model.classes.length));
  }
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
