import { sum } from "../../bayes/posterior.ts";
import { isWhole, rowId } from "../counting/sampler.ts";
import type { Dataset } from "../fitting/dataset.ts";
import { IDENTIFIER } from "../fitting/left-out.ts";
import { repeatsAreCopies } from "../fitting/repeats.ts";

/** The sample as separate observations, in parallel arrays, by class and otherwise at random. */
export interface Observations {
  classCount: number;
  /** Into the sample. */
  rows: Int32Array;
  labels: Int32Array;
  /** What each adds to the counts: about 1. */
  mass: Float64Array;
  /** What comes out of the counts while it is scored. */
  own: Float64Array;
  /** The mass of each class in all the data. */
  totals: Float64Array;
  /** A class with one example cannot be left out and still be learned, so it takes no part in tuning. */
  tunable: boolean[];
  /** When the sample is only part of the data: the weight in the statistics that makes a mass of 1. */
  partial?: { unit: number; own: Float64Array };
  /** Rows in the data that only copy others. */
  copies: number;
}

interface Distinct {
  row: number;
  id: number;
  weight: number;
  copies: number;
}

/** Rows that repeat by chance are spread over about this many observations, and at least over every fold. */
const ROOM_FOR_REPEATS = 10_000;
const FEWEST_PARTS = 5;

export function observe(dataset: Dataset): Observations {
  const { sample, classes, classWeights, columns } = dataset;
  const whole = isWhole(sample);
  const identified = whole && [...dataset.leftOut.values()].some(({ reason }) => reason === IDENTIFIER);
  const distinct = identified ? withoutIdentifiers(dataset) : asSampled(dataset);
  // Whole weights may well be the counts of a summed-up table.
  const counted = distinct.every(({ weight, copies }) => Number.isInteger(weight) && weight >= copies);
  const times = distinct.map(({ weight, copies }) => (counted ? weight : copies));
  const areCopies = repeatsAreCopies({ ids: distinct.map(({ id }) => id), copies: times }, columns);

  // Copies cannot be taken out of counts over rows that were not kept, but they still go out together.
  const weights = distinct.map(({ weight, copies }) => (areCopies && whole ? weight / copies : weight));
  const unit = sum(weights) / (areCopies ? distinct.length : sum(times));
  const mostParts = areCopies ? 1 : Math.max(Math.floor(ROOM_FOR_REPEATS / distinct.length), FEWEST_PARTS);
  const rows: number[] = [];
  const mass: number[] = [];
  const own: number[] = [];
  distinct.forEach(({ row }, index) => {
    const parts = Math.min(times[index], mostParts);
    for (let part = 0; part < parts; part++) {
      rows.push(row);
      mass.push(Math.fround(weights[index] / unit / parts));
      own.push(Math.fround(weights[index] / unit / (areCopies ? 1 : times[index])));
    }
  });
  const labels = new Int32Array(rows.map((row) => sample.labels[row]));
  const totals = classWeights.map((weight) => (whole ? 0 : Math.fround(weight / unit)));
  if (whole) for (let index = 0; index < labels.length; index++) totals[labels[index]] += mass[index];
  const kept = areCopies ? distinct.length : sum(distinct.map(({ copies }) => copies));
  return {
    classCount: classes.length,
    rows: new Int32Array(rows),
    labels,
    mass: new Float64Array(mass),
    own: new Float64Array(own),
    totals,
    tunable: tunableOf({ classCount: classes.length, labels, mass }),
    partial: whole ? undefined : { unit, own: new Float64Array(own) },
    copies: dataset.rows * (1 - kept / sum(sample.copies)),
  };
}

function asSampled({ sample }: Dataset): Distinct[] {
  return Array.from(sample.ids, (id, row) => ({
    row,
    id,
    weight: sample.weights[row],
    copies: sample.copies[row],
  }));
}

/** Rows that share an identifier are surely copies. Rows that differ in nothing else may be: exports renumber. */
function withoutIdentifiers({ sample, columns, classes }: Dataset): Distinct[] {
  const hashes = new Int32Array(2 * sample.ids.length);
  for (const column of columns) column.countSample(sample.labels, sample.weights, classes.length, hashes);
  const rows = Array.from(sample.ids, (_, row) => ({
    row,
    id: rowId(hashes, row),
    weight: sample.weights[row] / sample.copies[row],
    copies: 1,
  })).sort((a, b) => sample.labels[a.row] - sample.labels[b.row] || a.id - b.id);
  const distinct: Distinct[] = [];
  for (const each of rows) {
    const last = distinct.at(-1);
    if (last?.id === each.id && sample.labels[last.row] === sample.labels[each.row]) {
      last.weight += each.weight;
      last.copies++;
    } else distinct.push(each);
  }
  return distinct;
}

/** The observations with some of them never counted. */
export function without(observations: Observations, left: Int32Array): Observations {
  const [mass, own] = [observations.mass.slice(), observations.own.slice()];
  for (const index of left) mass[index] = own[index] = 0;
  return { ...observations, mass, own, tunable: tunableOf({ ...observations, mass }) };
}

type Counted = Pick<Observations, "classCount" | "labels"> & { mass: ArrayLike<number> };

function tunableOf(observations: Counted): boolean[] {
  return membersOf(observations).map(({ length }) => length > 1);
}

/** Each class's counted observations. */
export function membersOf({ classCount, labels, mass }: Counted): number[][] {
  const members = Array.from({ length: classCount }, (): number[] => []);
  for (let index = 0; index < labels.length; index++) if (mass[index] > 0) members[labels[index]].push(index);
  return members;
}
