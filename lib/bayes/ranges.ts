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
