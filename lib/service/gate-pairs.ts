import type { HeldOut } from "../train/report.ts";
import { fold } from "../values/fold.ts";

/** How one row fared, held out, under the live version and under the next. */
export interface Pair {
  lossBefore: number;
  lossAfter: number;
  rightBefore: boolean;
  rightAfter: boolean;
  /** The next version answers a class that the live one does not have. */
  takenByNewClass: boolean;
}

export interface PairedClass {
  label: string;
  pairs: Pair[];
  /** The class's share of all rows, in each version. */
  shareBefore: number;
  shareAfter: number;
  /** The share of the next version's rows that are in new classes. */
  newClassShare: number;
}

/** Fewer pairs than this say too little, and another way of pairing is tried. */
const ENOUGH_PAIRS = 30;

type Match = [before: number, after: number];

/** The sampled rows on which two versions can be compared, class by class. */
export function pairRows(live: HeldOut, next: HeldOut, unchanged: Set<string>): PairedClass[] {
  const liveClasses = new Map(live.classes.map((label, index) => [label, index]));
  const liveFolded = new Map(live.classes.map((label, index) => [fold(label), index]));
  // A class is shown in its commonest spelling, which may change.
  const toLive = next.classes.map((label) => liveClasses.get(label) ?? liveFolded.get(fold(label)) ?? -1);
  const [sharesBefore, sharesAfter] = [classShares(live), classShares(next)];
  const newClassShare = sharesAfter.reduce((sum, share, index) => (toLive[index] < 0 ? sum + share : sum), 0);
  const classes = next.classes.map(
    (label, index): PairedClass => ({
      label,
      pairs: [],
      shareBefore: sharesBefore[toLive[index]],
      shareAfter: sharesAfter[index],
      newClassShare,
    }),
  );
  for (const [before, after] of matchRows(live, next, toLive, unchanged)) {
    classes[next.actual[after]].pairs.push({
      lossBefore: live.loss[before],
      lossAfter: next.loss[after],
      rightBefore: live.predicted[before] === live.actual[before],
      rightAfter: next.predicted[after] === next.actual[after],
      takenByNewClass: toLive[next.predicted[after]] < 0,
    });
  }
  return classes.filter(({ pairs }) => pairs.length > 0);
}

function matchRows(live: HeldOut, next: HeldOut, toLive: number[], unchanged: Set<string>): Match[] {
  const rowsOf = (heldOut: HeldOut, keep: (file: string) => boolean) =>
    heldOut.id.map((_, row) => row).filter((row) => keep(heldOut.files[heldOut.file[row]]));
  const [allBefore, allAfter] = [live, next].map((heldOut) => rowsOf(heldOut, () => true));
  const [keptBefore, keptAfter] = [live, next].map((heldOut) =>
    rowsOf(heldOut, (file) => unchanged.has(file)),
  );
  const byId = (before: number[]) =>
    zipByKey(
      before,
      allAfter,
      (row) => `${live.actual[row]} ${live.id[row]}`,
      (row) => `${toLive[next.actual[row]]} ${next.id[row]}`,
    );
  // Ids change with the columns' kinds. Rows are sampled by hash, so pairing them in order is pairing at
  // random, which makes the same tests two-sample tests: still sound, only less keen.
  const byClass = () =>
    zipByKey(
      keptBefore,
      keptAfter,
      (row) => live.actual[row],
      (row) => toLive[next.actual[row]],
    );

  let best: Match[] = [];
  // Last, for a file that is exported again whole: the rows that both exports hold.
  for (const match of [() => byId(keptBefore), byClass, () => byId(allBefore)]) {
    const matches = match();
    if (matches.length > best.length) best = matches;
    if (best.length >= ENOUGH_PAIRS) break;
  }
  return best;
}

function zipByKey<Key>(
  before: number[],
  after: number[],
  keyBefore: (row: number) => Key,
  keyAfter: (row: number) => Key,
): Match[] {
  const waiting = new Map<Key, number[]>();
  for (const row of before) {
    const key = keyBefore(row);
    if (!waiting.get(key)?.push(row)) waiting.set(key, [row]);
  }
  return after.flatMap((row): Match[] => {
    const partner = waiting.get(keyAfter(row))?.pop();
    return partner === undefined ? [] : [[partner, row]];
  });
}

function classShares({ classes, actual, weight }: HeldOut): number[] {
  const sums = classes.map(() => 0);
  for (const [row, index] of actual.entries()) sums[index] += weight[row];
  const total = sums.reduce((sum, value) => sum + value, 0);
  return sums.map((sum) => sum / total);
}
