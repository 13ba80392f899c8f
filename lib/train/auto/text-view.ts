import { shares, sum } from "../../bayes/posterior.ts";
import { classTotals, featureTotals, type SparseCounts } from "../../bayes/sparse-counts.ts";
import { type Family, LONGEST_TEXT, TextFeatures } from "../../values/text-features.ts";
import { type DataColumn, largest, NAMED_FEATURES, type TextLength } from "../fitting/data-column.ts";
import { FamilyCounter, type FamilyCounts } from "./family-counter.ts";
import { FamilyGains, GAINS, SCORES } from "./family-gains.ts";
import type { ModelBuilder } from "./model-builder.ts";
import { massOfRecord, type Observations } from "./observations.ts";
import type { View, WeightPrior } from "./view.ts";

const LEAN: Family[] = ["words", "pairs", "stems"];
/** A single character is its own stem: below this share of words among the tokens, stems only repeat them. */
const FEWEST_WORDS = 0.05;
const STEMLESS: Family[] = ["words", "pairs"];
const RICH: Family[] = ["words", "phrases", "fragments", "neighbours"];
/** Combinations of words that were seen once make a model several times larger, and no better. */
const MOST_WITH_SINGLES = {
  words: 5e5,
  stems: 5e5,
  fragments: 5e5,
  pairs: 2e5,
  phrases: 2e4,
  neighbours: 2e4,
};

/** From this many counts on, a family adds a megabyte or two to the model. Words always stay. */
const COSTLY_ENTRIES = 500_000;

export interface TextOptions {
  /** The rich families make some twenty features of a token, and pay where texts are short and not many. */
  rich: boolean;
  columnCount: number;
  length: TextLength;
}

/** All the scores of one text column. */
export class TextView implements View {
  readonly columns: number[];
  readonly width: number;
  readonly costlySlots: number[][];
  readonly #data: DataColumn;
  readonly #observations: Observations;
  readonly #columnCount: number;
  readonly #families: { name: Family; gains: FamilyGains; slot: number }[];
  readonly #text = new TextFeatures();
  #remembered?: (Float32Array | undefined)[];

  constructor(
    data: DataColumn,
    column: number,
    observations: Observations,
    { rich, columnCount, length }: TextOptions,
  ) {
    const { labels, mass, partial, tunable } = observations;
    const lean = length.words >= FEWEST_WORDS * length.tokens ? LEAN : STEMLESS;
    const names = rich ? RICH : lean;
    this.columns = [column];
    this.width = names.length * SCORES;
    this.#data = data;
    this.#observations = observations;
    this.#columnCount = columnCount;

    // Words were counted over all the data; there the sample only has to tell a word's mean amount.
    const step = (name: Family) => (partial && name === "words" ? Math.ceil(labels.length / 500) : 1);
    const tokens = length.tokens * labels.length;
    const counters = names.map((name) => ({
      name,
      every: step(name),
      counter: new FamilyCounter(tokens / step(name)),
    }));
    for (let observation = 0; observation < labels.length; observation++) {
      if (mass[observation] === 0) continue;
      this.#read(observation, observation % step("words") === 0 ? undefined : LONGEST_TEXT);
      for (const { name, every, counter } of counters) {
        if (observation % every !== 0) continue;
        this.#text.extract(name);
        counter.add(this.#text, labels[observation], mass[observation]);
      }
    }
    this.#families = counters.map(({ name, counter }, family) => {
      const ofAll = name === "words" ? partial : undefined;
      const meanAmount = counter.total / counter.occurrences || 1;
      return {
        name,
        slot: family * SCORES,
        gains: new FamilyGains(
          ofAll ? wordsOfAll(data) : counter.finish(MOST_WITH_SINGLES[name]),
          ofAll?.unit ?? 1,
          meanAmount,
          tunable,
        ),
      };
    });
    this.costlySlots = this.#families.flatMap(({ gains }, family) =>
      family > 0 && gains.counts.table.counts.length >= COSTLY_ENTRIES
        ? [Array.from({ length: SCORES }, (_, score) => family * SCORES + score)]
        : [],
    );
  }

  /** Keeps scores from now on, for when each observation will be asked for again. */
  remember(): void {
    this.#remembered = [];
  }

  priors(spread: (slot: number) => number, rows: number): WeightPrior[] {
    const { classCount } = this.#observations;
    // With too few rows to tune on, the gains are blended evenly.
    const blend = (5 * Math.log(classCount)) / (this.#families.length * GAINS);
    // Among other columns a text says less, and its many weights have more room to fit noise.
    const ridge = (0.1 + 100 / rows) * Math.min(this.#columnCount, 12) ** 2;
    return Array.from({ length: this.width }, (_, slot) => {
      const isGain = slot % SCORES < GAINS;
      const square = classCount * spread(slot) + (isGain ? 4 / rows : 0) + 1e-4;
      return {
        centre: isGain ? blend / Math.sqrt(square) : 0,
        ridge: ridge * square,
        toll: 0,
        signed: true,
        byClass: false,
      };
    });
  }

  score(observation: number, into: Float64Array, weights?: Float64Array): boolean {
    const { classCount, labels, own, rows } = this.#observations;
    const { width } = this;
    const size = classCount * width;
    const remembered = this.#remembered?.[observation];
    if (remembered) {
      into.set(remembered);
      return true;
    }
    into.fill(0, 0, size);
    this.#read(observation);
    const ownMass = massOfRecord(this.#observations, own, observation, (one, other) =>
      this.#data.sameCells(rows[one], rows[other]),
    );
    const families = this.#weighted(weights);
    for (const { name, gains, slot } of families) {
      this.#text.extract(name);
      gains.score(this.#text, labels[observation], ownMass, into, slot, width);
    }
    let known = false;
    for (let slot = 0; slot < width; slot++) {
      let total = 0;
      for (let at = slot; at < size; at += width) total += into[at];
      for (let at = slot; at < size; at += width) into[at] = Math.fround(into[at] - total / classCount);
      known ||= total !== 0;
    }
    if (known && this.#remembered && families.length === this.#families.length)
      this.#remembered[observation] = new Float32Array(into.subarray(0, size));
    return known;
  }

  emit(weights: Float64Array, model: ModelBuilder): void {
    const [column] = this.columns;
    const families = this.#weighted(weights);
    // Twice what makes up for the prior, so that half of the example is enough.
    const lift = (2 * Math.log(sum(this.#observations.totals))) / families.length;
    model.columns[column].families = families.map(({ name, gains, slot }, family) => {
      const { keys, buckets, table } = gains.counts;
      const { offsets, classes } = table;
      model.add({
        type: "features",
        column,
        family,
        offsets,
        classes,
        ...gains.collapse(weights.subarray(slot), lift),
      });
      return { name, keys, buckets };
    });
    const words = this.#families[0].gains.counts;
    const common = largest(surprises(words.table, this.#observations.classCount), NAMED_FEATURES);
    model.columns[column].names = this.#data.spellWords(common, (id) => words.keys[id], words.buckets);
  }

  #weighted(weights?: Float64Array) {
    const hasWeight = (slot: number) => weights?.subarray(slot, slot + SCORES).some((weight) => weight !== 0);
    return this.#families.filter(({ slot }) => slot === 0 || (hasWeight(slot) ?? true));
  }

  #read(observation: number, mostTokens?: number): void {
    const { bytes, bounds } = this.#data.batch;
    const at = this.#data.at(this.#observations.rows[observation]);
    this.#text.read(bytes, bounds[at], bounds[at + 1], mostTokens);
  }
}

/** How far each word's use by some class exceeds chance. */
function surprises(table: SparseCounts, classCount: number): Float64Array {
  const sizes = shares(classTotals(table, classCount));
  return featureTotals(table).map((total, word) => {
    let most = 0;
    for (let entry = table.offsets[word]; entry < table.offsets[word + 1]; entry++) {
      most = Math.max(most, table.counts[entry] - total * sizes[table.classes[entry]]);
    }
    return most / Math.sqrt(total);
  });
}

function wordsOfAll({ features: { vocabulary, table } }: DataColumn): FamilyCounts {
  return { keys: vocabulary.keys.filter((_, at) => at % 2 === 0), buckets: vocabulary.buckets, table };
}
