/** A way to sort a number into cells: ranges between rising edges, or exactly these rising values. */
export interface Ranges {
  edges: Float64Array;
  exact: boolean;
}

export function rangeCount({ edges, exact }: Ranges): number {
  return edges.length + Number(!exact);
}

/** A range starts at its edge. -1 for a value that is none of the exact ones. */
export function rangeOf({ edges, exact }: Ranges, value: number): number {
  let passed = 0;
  // Without a branch, since which half it is cannot be foreseen.
  for (let left = edges.length; left > 0; left >>= 1) {
    passed += -Number(value >= edges[passed + ((left - 1) >> 1)]) & ((left + 1) >> 1);
  }
  if (!exact) return passed;
  return passed > 0 && edges[passed - 1] === value ? passed - 1 : -1;
}

/** Places a number in each of several ranges with a single search, through all their edges at once. */
export function rangeFinder(all: readonly Ranges[]): (value: number, into: Int32Array) => void {
  const edges = new Float64Array(new Set(all.flatMap(({ edges }) => [...edges]))).sort();
  const union = { edges, exact: false };
  // For each stretch between two edges, and each of the ranges: the place of the stretch's first value.
  const places = new Int32Array((edges.length + 1) * all.length).map((_, at) =>
    rangeOf(all[at % all.length], edges[Math.floor(at / all.length) - 1] ?? Number.NEGATIVE_INFINITY),
  );
  const exact = all.flatMap(({ exact }, index) => (exact ? index : []));
  return (value, into) => {
    const stretch = rangeOf(union, value);
    for (let index = 0; index < all.length; index++) into[index] = places[stretch * all.length + index];
    for (const index of exact) if (stretch === 0 || edges[stretch - 1] !== value) into[index] = -1;
  };
}
