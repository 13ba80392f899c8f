import { GrowingCounts } from "../../bayes/growing-counts.ts";
import { withRoom } from "../../room.ts";
import { Vocabulary } from "../../values/vocabulary.ts";
import { type FeatureCounts, inOrder } from "./column-counter.ts";

const MOST_CELLS = 2 ** 26;

interface Bounds {
  features: number;
  /** Features that are counted in a table, not in lists. */
  inTable: number;
}

/**
 * Counts of words or categories by class. Keys are whole until there are too many, and then share a fixed
 * hash space. Whether that happens depends on all the data and not on its order, so merges agree.
 */
export class FeatureTally {
  vocabulary = new Vocabulary();
  counts: GrowingCounts;
  documents: Float64Array = new Float64Array(0);
  readonly #most: Bounds;

  constructor(most: Bounds) {
    this.#most = most;
    this.counts = new GrowingCounts(most.inTable);
  }

  /** Makes room for the classes and holds the vocabulary to its bound. True when features were renumbered. */
  prepare(classCount: number): boolean {
    this.documents = withRoom(this.documents, classCount);
    const bound = Math.min(
      this.#most.features,
      2 ** Math.floor(Math.log2(MOST_CELLS / Math.max(classCount, 1))),
    );
    const { table, buckets } = this.vocabulary;
    const overflows = (buckets || table.size) > bound;
    if (overflows) this.#shareKeys(bound, classCount);
    this.counts.reserve(this.vocabulary.table.size, classCount);
    return overflows;
  }

  merge(part: FeatureCounts, classOf: readonly number[], classCount: number): void {
    this.prepare(classCount);
    const { buckets } = part.vocabulary;
    if (buckets > 0 && buckets < (this.vocabulary.buckets || Number.POSITIVE_INFINITY)) {
      this.#shareKeys(buckets, classCount);
    }
    this.#add(part, classOf, classCount);
    classOf.forEach((own, label) => {
      this.documents[own] += part.documents[label];
    });
  }

  finish(classOrder: readonly number[]): FeatureCounts {
    this.prepare(classOrder.length);
    return this.#snapshot(classOrder);
  }

  #snapshot(classOrder: readonly number[]): FeatureCounts {
    const { table, buckets } = this.vocabulary;
    this.counts.reserve(table.size, classOrder.length);
    const keys = table.keys();
    new BigUint64Array(keys.buffer).sort();
    const order = new Int32Array(table.size);
    table.findAll(keys, order.length, order);
    return {
      vocabulary: { keys, buckets },
      table: this.counts.toSparse(order, classOrder),
      documents: inOrder(this.documents, classOrder),
    };
  }

  #shareKeys(buckets: number, classCount: number): void {
    const classes = Array.from({ length: classCount }, (_, label) => label);
    const counted = this.#snapshot(classes);
    this.vocabulary = new Vocabulary({ keys: new Int32Array(0), buckets });
    this.counts = new GrowingCounts(this.#most.inTable);
    this.#add(counted, classes, classCount);
  }

  #add({ vocabulary: { keys }, table }: FeatureCounts, classOf: readonly number[], classCount: number): void {
    const featureOf = new Int32Array(keys.length / 2);
    this.vocabulary.addAll(keys, featureOf.length, featureOf);
    this.counts.reserve(this.vocabulary.table.size, classCount);
    this.counts.merge(table, featureOf, classOf);
  }
}
