import type { Pair, PairedClass } from "./gate-pairs.ts";

/*
 * "Clearly worse" is both too large to ignore and too consistent to be chance. More rows of one class, or a new
 * class, rightly take probability from the others, so that much is excused.
 */

/** One confident mistake of an uncalibrated model must not outweigh everything else. */
const MAX_LOSS = -Math.log(0.01);
/** `inAll` is divided among the rows: a single odd example can move a small model that much. */
const LOSS_MARGIN = { absolute: 0.05, inAll: 10, relative: 0.2 };
const STANDARD_ERRORS = 3;
const RECALL_MARGIN = 0.15;
/** A fall this large, which also halves the recall, has no excuse. */
const RECALL_COLLAPSE = 0.3;
/** The chance that noise alone makes some class look worse. */
const FALSE_ALARM = 0.01;

export interface Change {
  before: number;
  after: number;
}

const capped = (loss: number) => Math.min(loss ?? MAX_LOSS, MAX_LOSS);
const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const odds = (share: number) => share / (1 - share);

/** The probability that the next version would give the row's class if the classes had their old shares. */
function atOldShares({ lossAfter }: Pair, { shareBefore, shareAfter }: PairedClass): number {
  const probability = Math.exp(-lossAfter);
  const shifted = (probability * odds(shareBefore)) / odds(shareAfter);
  return Number.isFinite(shifted) && shifted > 0 ? shifted / (shifted + 1 - probability) : probability;
}

/** A paired test, stratified by class, since each class is sampled by itself. */
export function worseLogLoss(classes: PairedClass[], leniency: number): Change | undefined {
  // A row's loss does not tell how much of it a new class took, so then only recall is judged.
  if (classes.length === 0 || classes[0].newClassShare > 0.02) return undefined;
  const rows = classes.reduce((sum, { pairs }) => sum + pairs.length, 0);
  if (rows < 20) return undefined;
  const total = classes.reduce((sum, { shareBefore }) => sum + shareBefore, 0);
  const compare = (lossAfter: (pair: Pair, paired: PairedClass) => number) => {
    let [before, rise, variance] = [0, 0, 0];
    for (const paired of classes) {
      const { pairs, shareBefore } = paired;
      const share = shareBefore / total;
      const rises = pairs.map((pair) => capped(lossAfter(pair, paired)) - capped(pair.lossBefore));
      const meanRise = mean(rises);
      // A lone row has no spread to measure: its whole change counts as noise.
      const spread = pairs.length > 1 ? mean(rises.map((value) => (value - meanRise) ** 2)) : meanRise ** 2;
      before += share * mean(pairs.map((pair) => capped(pair.lossBefore)));
      rise += share * meanRise;
      variance += (share ** 2 * spread) / Math.max(1, pairs.length - 1);
    }
    const margin =
      leniency * Math.max(LOSS_MARGIN.absolute + LOSS_MARGIN.inAll / rows, LOSS_MARGIN.relative * before);
    return {
      before,
      after: before + rise,
      worse: rise > margin && rise > STANDARD_ERRORS * Math.sqrt(variance),
    };
  };
  const plain = compare((pair) => pair.lossAfter);
  const excused = compare((pair, paired) => -Math.log(atOldShares(pair, paired)));
  return plain.worse && excused.worse ? plain : undefined;
}

/** A sign test in each class, on the rows that one version gets right and the other does not. Worst first. */
export function worseRecalls(classes: PairedClass[], leniency: number): (Change & { label: string })[] {
  const evidenceNeeded = Math.log(classes.length / FALSE_ALARM);
  const compare = (pairs: Pair[], rightAfter: (pair: Pair) => boolean) => {
    const lost = pairs.filter((pair) => pair.rightBefore && !rightAfter(pair)).length;
    const won = pairs.filter((pair) => !pair.rightBefore && rightAfter(pair)).length;
    return signEvidence(lost, won) > evidenceNeeded ? (lost - won) / pairs.length : 0;
  };
  return classes
    .flatMap((paired) => {
      const { label, pairs } = paired;
      const before = mean(pairs.map((pair) => Number(pair.rightBefore)));
      const fall = compare(pairs, (pair) => pair.rightAfter);
      const unexcused = compare(
        pairs,
        (pair) =>
          pair.rightAfter || (pair.takenByNewClass && pair.rightBefore) || atOldShares(pair, paired) > 0.5,
      );
      const worse = unexcused > leniency * RECALL_MARGIN || fall > Math.max(RECALL_COLLAPSE, before / 2);
      return worse ? [{ label, before, after: before - fall }] : [];
    })
    .sort((a, b) => b.before - b.after - (a.before - a.after));
}

/** Minus the log of Chernoff's bound on the chance that a fair coin loses this often. */
function signEvidence(lost: number, won: number): number {
  const term = (count: number) => (count === 0 ? 0 : count * Math.log((2 * count) / (lost + won)));
  return lost > won ? term(lost) + term(won) : 0;
}
