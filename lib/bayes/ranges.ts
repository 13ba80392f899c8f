/** A way to sort a number into cells: ranges between rising edges, or exactly these rising values. */
export interface Ranges {
  edges: Float64Array;
  exact: boolean;
}

export function rangeCount({ edges, exact }: Ranges): number {
  return edges.length + Number(!exact);
}

const SLICES = { anEdge: 16, most: 2 ** 16 };

/** Finds a number's range. The edges' span is cut into even slices, most of which hold none and need no search. */
export class RangeIndex {
  readonly #edges: Float64Array;
  readonly #exact: boolean;
  readonly #lowest: number;
  readonly #slicesAUnit: number;
  /** For each slice, the edges in those before it. */
  readonly #starts: Int32Array;

  constructor({ edges, exact }: Ranges) {
    const slices = Math.min(SLICES.anEdge * edges.length, SLICES.most);
    const span = edges[edges.length - 1] - edges[0];
    this.#edges = edges;
    this.#exact = exact;
    this.#lowest = edges[0] ?? 0;
    this.#slicesAUnit = span > 1e-300 ? slices / span : 1;
    const starts = new Int32Array(slices + 4);
    this.#starts = starts;
    for (let edge = 0; edge < edges.length; edge++) starts[this.#sliceOf(edges[edge]) + 1]++;
    for (let slice = 1; slice < starts.length; slice++) starts[slice] += starts[slice - 1];
  }

  /** A range starts at its edge. -1 for a value that is none of the exact ones. */
  rangeOf(value: number): number {
    const edges = this.#edges;
    const slice = this.#sliceOf(value);
    let passed = this.#starts[slice];
    // Without a branch, since which half it is cannot be foreseen.
    for (let left = this.#starts[slice + 1] - passed; left > 0; left >>= 1) {
      passed += -Number(value >= edges[passed + ((left - 1) >> 1)]) & ((left + 1) >> 1);
    }
    if (!this.#exact) return passed;
    return passed > 0 && edges[passed - 1] === value ? passed - 1 : -1;
  }

  #sliceOf(value: number): number {
    return Math.max(Math.min((value - this.#lowest) * this.#slicesAUnit + 1, this.#starts.length - 2), 0) | 0;
  }
}

/** Places a number in each of several ranges with a single search, through all their edges at once. */
export class RangeFinder {
  /** Where each stretch starts. */
  readonly #edges: Float64Array;
  readonly #union: RangeIndex;
  /** For each stretch between two edges, and each of the ranges: the place of its first value, and of any other. */
  readonly #places: Int32Array;
  readonly #count: number;

  constructor(all: readonly Ranges[]) {
    const edges = new Float64Array(new Set(all.flatMap(({ edges }) => [...edges]))).sort();
    this.#edges = new Float64Array(edges.length + 1).fill(Number.NEGATIVE_INFINITY);
    this.#edges.set(edges, 1);
    this.#union = new RangeIndex({ edges, exact: false });
    this.#count = all.length;
    this.#places = new Int32Array(2 * this.#edges.length * all.length);
    all.forEach((ranges, which) => {
      const index = new RangeIndex(ranges);
      this.#edges.forEach((first, stretch) => {
        const place = index.rangeOf(first);
        this.#places[2 * stretch * all.length + which] = place;
        this.#places[(2 * stretch + 1) * all.length + which] = ranges.exact ? -1 : place;
      });
    });
  }

  place(value: number, into: Int32Array): void {
    const stretch = this.#union.rangeOf(value);
    const from = (2 * stretch + Number(this.#edges[stretch] !== value)) * this.#count;
    for (let which = 0; which < this.#count; which++) into[which] = this.#places[from + which];
  }
}
