import { sum } from "../../bayes/posterior.ts";
import { quickLog } from "../../bayes/quick-log.ts";
import { type Axis, blurred, cellCount, cellOf } from "./axes.ts";
import { massOfRecord, type Observations } from "./observations.ts";
import { beyondChance, optional, type View } from "./view.ts";

/** Finding a number among more takes several times as long as all its other views. */
const MANY_VALUES = 1000;

/** Counts by cell and class, scored as log((seen + alpha) / (expected by chance + alpha)). */
export class CellCounts {
  readonly axes: readonly Axis[];
  readonly #observations: Observations;
  readonly #own: Float64Array;
  readonly #alphas: Float64Array;
  readonly #counts: Float64Array;
  readonly #byCell: Float64Array;
  readonly #byClass: Float64Array;
  readonly #total: number;

  /** `ofAll`: counts over all the data, to use in place of the sample's. */
  constructor(observations: Observations, axes: readonly Axis[], alpha: number, ofAll?: Float64Array) {
    const { classCount, labels, mass, partial, totals, tunable } = observations;
    let counts = ofAll ?? countCells(observations, axes);
    this.#byClass = new Float64Array(classCount);
    for (let at = 0; at < counts.length; at++) this.#byClass[at % classCount] += counts[at];
    if (axes.some(({ isFlag }) => isFlag)) {
      this.#byClass.fill(0);
      if (ofAll) this.#byClass.set(totals);
      else for (let index = 0; index < labels.length; index++) this.#byClass[labels[index]] += mass[index];
    }
    let stride = counts.length;
    for (const axis of axes) {
      stride /= axis.size;
      counts = blurred(counts, axis, stride);
    }
    this.#byCell = new Float64Array(counts.length / classCount);
    for (let at = 0; at < counts.length; at++) this.#byCell[Math.floor(at / classCount)] += counts[at];
    this.axes = axes;
    this.#observations = observations;
    this.#own = ofAll && partial ? partial.own : observations.own;
    // A class of one example gets no weights of its own to lift it, so smoothing must not drown its one count.
    const mean = sum(totals) / classCount;
    this.#alphas = totals.map((total, label) => (tunable[label] ? alpha : alpha * Math.min(total / mean, 1)));
    this.#counts = counts;
    this.#total = sum(this.#byClass);
  }

  score(observation: number, into: Float64Array): boolean {
    const cell = cellOf(this.axes, observation);
    if (cell < 0) return false;
    const own = massOfRecord(this.#observations, this.#own, observation, this.#inOneCell);
    return this.scoreCell(cell, into, this.#observations.labels[observation], own);
  }

  readonly #inOneCell = (one: number, other: number) => cellOf(this.axes, one) === cellOf(this.axes, other);

  /** With `own` taken out of class `ownLabel`. False for a cell that nothing else is in. */
  scoreCell(cell: number, into: Float64Array, ownLabel = -1, own = 0): boolean {
    const byClass = this.#byClass;
    const counts = this.#counts;
    const others = this.#byCell[cell] - own;
    if (others <= 1e-6 * own) return false;
    const rate = others / (this.#total - own);
    for (let label = 0, at = cell * byClass.length; label < byClass.length; label++, at++) {
      const alpha = this.#alphas[label];
      const less = label === ownLabel ? own : 0;
      into[label] = quickLog(
        (Math.max(counts[at] - less, 0) + alpha) / (rate * Math.max(byClass[label] - less, 0) + alpha),
      );
    }
    return true;
  }
}

function countCells({ classCount, labels, mass }: Observations, axes: readonly Axis[]): Float64Array {
  const counts = new Float64Array(cellCount(axes) * classCount);
  for (let index = 0; index < labels.length; index++) {
    const cell = cellOf(axes, index);
    if (cell >= 0) counts[cell * classCount + labels[index]] += mass[index];
  }
  return counts;
}

/** With `singles`, one for each axis, the view is what the columns say together beyond what each says alone. */
export function cellView(counts: CellCounts, classCount: number, singles: readonly CellCounts[] = []): View {
  const { axes } = counts;
  const part = new Float64Array(classCount);
  const subtractPart = (into: Float64Array) => {
    for (let label = 0; label < classCount; label++) into[label] -= part[label];
  };
  return {
    columns: axes.map(({ column }) => column),
    width: 1,
    isRefinement: axes.length > 1,
    priors: (axes[0].ranges?.edges.length ?? 0) > MANY_VALUES ? beyondChance : optional(axes.length),
    score(observation, into) {
      if (!counts.score(observation, into)) return false;
      for (const single of singles) if (single.score(observation, part)) subtractPart(into);
      return true;
    },
    emit(weights, model) {
      const gains = new Float64Array(cellCount(axes) * classCount);
      for (let cell = 0; cell < gains.length / classCount; cell++) {
        const into = gains.subarray(cell * classCount, (cell + 1) * classCount);
        if (!counts.scoreCell(cell, into)) continue;
        for (
          let index = singles.length - 1, rest = cell;
          index >= 0;
          rest = Math.floor(rest / axes[index--].size)
        ) {
          if (singles[index].scoreCell(rest % axes[index].size, part)) subtractPart(into);
        }
        for (let label = 0; label < classCount; label++) into[label] *= weights[label];
      }
      model.addCells(axes, gains);
    },
  };
}
