import { sum } from "../../bayes/posterior.ts";
import { isWhole, rowId } from "../counting/sampler.ts";
import type { Dataset } from "../fitting/dataset.ts";
import { IDENTIFIER } from "../fitting/left-out.ts";
import { type DistinctRows, repeatsOf } from "../fitting/repeats.ts";
import { findKin } from "./kin.ts";

/** The sample as separate observations, in parallel arrays, by class and otherwise at random. */
export interface Observations {
  classCount: number;
  /** Into the sample. */
  rows: Int32Array;
  labels: Int32Array;
  /** Rising. Near copies of one record lie together and share a number; any other observation has its own. */
  records: Int32Array;
  /** What each adds to the counts: about 1 a record. */
  mass: Float64Array;
  /** What comes out of the counts while it is scored. */
  own: Float64Array;
  /** The mass of each class in all the data. */
  totals: Float64Array;
  /** A class with one example cannot be left out and still be learned, so it takes no part in tuning. */
  tunable: boolean[];
  /** When the counts over all the data are to be used beside the sample: their weight that makes a mass of 1. */
  partial?: { unit: number; own: Float64Array };
  /** Rows in the data that only copy others. */
  copies: number;
}

interface Distinct extends DistinctRows {
  rows: Int32Array;
  /** With the copies that share an identifier, which `weights` counts once. */
  fullWeights: Float64Array;
}

/** Rows that really recur are spread over about this many observations, and at least over every fold. */
const ROOM_FOR_REPEATS = 10_000;
const FEWEST_PARTS = 5;

export function observe(dataset: Dataset): Observations {
  const { sample, classes, classWeights, columns } = dataset;
  const identifiers = [...dataset.leftOut.values()].flatMap(({ reason, column }) =>
    reason === IDENTIFIER && column ? column : [],
  );
  const sampled = { ...sample, rows: sample.labels.map((_, row) => row), fullWeights: sample.weights };
  const distinct = identifiers.length > 0 ? withoutIdentifiers(dataset) : sampled;
  const { times, hasCopies } = repeatsOf(distinct, columns);
  const whole = isWhole(sample);
  const sampledShare = sum(sample.copies) / dataset.rows;
  const firstKin = hasCopies
    ? findKin(distinct.rows, sample.labels, columns, identifiers, sampledShare)
    : undefined;

  // A row's copies that were not sampled with it cannot be taken out of the counts over all the data.
  const renumbered = hasCopies && sample.ids.length - sum(times) > 0.1 * sampledShare * sample.ids.length;
  const usesAll = !whole && !renumbered && !firstKin;
  // Those that were stay in both counts, and go out together.
  const weights = usesAll
    ? distinct.fullWeights.slice()
    : distinct.weights.map((weight, index) =>
        hasCopies ? (weight * times[index]) / distinct.copies[index] : weight,
      );
  const order = distinct.rows.map((_, index) => index);
  let observed = sum(times);
  if (firstKin) {
    const sizes = new Int32Array(order.length);
    for (const first of firstKin) sizes[first]++;
    for (const index of order) weights[index] /= sizes[firstKin[index]];
    observed = sum(times.map((count, index) => count / sizes[firstKin[index]]));
    order.sort((a, b) => firstKin[a] - firstKin[b] || a - b);
  }
  const unit = sum(weights) / observed;
  const recurring = times.filter((count) => count > 1).length;
  const mostParts = Math.max(Math.floor(ROOM_FOR_REPEATS / recurring), FEWEST_PARTS);
  const [rows, records, mass, own]: number[][] = [[], [], [], []];
  let record = -1;
  for (const index of order) {
    const parts = Math.min(times[index], mostParts);
    for (let part = 0; part < parts; part++) {
      if (!firstKin || firstKin[index] === index || parts > 1) record++;
      rows.push(distinct.rows[index]);
      records.push(record);
      mass.push(Math.fround(weights[index] / unit / parts));
      own.push(Math.fround(weights[index] / unit / times[index]));
    }
  }
  const counted = {
    classCount: classes.length,
    labels: new Int32Array(rows.map((row) => sample.labels[row])),
    mass: new Float64Array(mass),
  };
  // Of a part of the data, it is not known how many of each class's other rows are copies.
  const massOfAWeight = sum(mass) / sum(sample.weights);
  const totals = classWeights.map((weight) => (whole ? 0 : Math.fround(weight * massOfAWeight)));
  if (whole) for (let index = 0; index < mass.length; index++) totals[counted.labels[index]] += mass[index];
  return {
    ...counted,
    rows: new Int32Array(rows),
    records: new Int32Array(records),
    own: new Float64Array(own),
    totals,
    tunable: tunableOf(counted),
    partial: usesAll ? { unit, own: new Float64Array(own) } : undefined,
    copies: dataset.rows * Math.max(1 - observed / sum(sample.copies), 0),
  };
}

/** Rows that share an identifier are surely copies. Rows that differ in nothing else may be: exports renumber. */
function withoutIdentifiers({ sample, columns, classes }: Dataset): Distinct {
  const { labels } = sample;
  const hashes = new Int32Array(2 * labels.length);
  for (const column of columns) column.countSample(labels, sample.weights, classes.length, hashes);
  const idOf = sample.ids.map((_, row) => rowId(hashes, row));
  const order = labels
    .map((_, row) => row)
    .sort((a, b) => labels[a] - labels[b] || idOf[a] - idOf[b] || a - b);
  const isFirst = (row: number, at: number) =>
    idOf[row] !== idOf[order[at - 1]] || labels[row] !== labels[order[at - 1]];
  const rows = order.filter(isFirst);
  const [copies, weights, fullWeights] = [0, 1, 2].map(() => new Float64Array(rows.length));
  let index = -1;
  order.forEach((row, at) => {
    if (isFirst(row, at)) index++;
    copies[index]++;
    weights[index] += sample.weights[row] / sample.copies[row];
    fullWeights[index] += sample.weights[row];
  });
  return { rows, ids: Float64Array.from(rows, (row) => idOf[row]), copies, weights, fullWeights };
}

/** What comes out of the counts with an observation: its own mass, and that of its kin which are `alike` there. */
export function massOfRecord(
  { records }: Observations,
  own: Float64Array,
  observation: number,
  alike: (observation: number, other: number) => boolean,
): number {
  let mass = own[observation];
  for (let step = -1; step <= 1; step += 2) {
    for (
      let other = observation + step;
      other >= 0 && other < records.length && records[other] === records[observation];
      other += step
    ) {
      if (alike(observation, other)) mass += own[other];
    }
  }
  return mass;
}

/** The observations with some of them never counted. */
export function without(observations: Observations, left: Int32Array): Observations {
  const [mass, own] = [observations.mass.slice(), observations.own.slice()];
  for (const index of left) mass[index] = own[index] = 0;
  return { ...observations, mass, own, tunable: tunableOf({ ...observations, mass }) };
}

type Counted = Pick<Observations, "classCount" | "labels" | "mass">;

function tunableOf(observations: Counted): boolean[] {
  return membersOf(observations).map(({ length }) => length > 1);
}

/** Each class's counted observations. */
export function membersOf({ classCount, labels, mass }: Counted): number[][] {
  const members = Array.from({ length: classCount }, (): number[] => []);
  for (let index = 0; index < labels.length; index++) if (mass[index] > 0) members[labels[index]].push(index);
  return members;
}
