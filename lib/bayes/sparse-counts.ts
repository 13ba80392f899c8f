/** How much of each feature each class has seen. Feature `f` has the entries `offsets[f]..offsets[f + 1]`. */
export interface SparseCounts {
  offsets: Int32Array;
  classes: Uint16Array;
  counts: Float64Array;
}

export function featureCount({ offsets }: { offsets: Int32Array }): number {
  return offsets.length - 1;
}

export function classTotals({ classes, counts }: SparseCounts, classCount: number): Float64Array {
  const totals = new Float64Array(classCount);
  for (let entry = 0; entry < counts.length; entry++) totals[classes[entry]] += counts[entry];
  return totals;
}

export function featureTotals({ offsets, counts }: SparseCounts): Float64Array {
  const totals = new Float64Array(offsets.length - 1);
  for (let feature = 0; feature < totals.length; feature++) {
    let total = 0;
    for (let entry = offsets[feature]; entry < offsets[feature + 1]; entry++) total += counts[entry];
    totals[feature] = total;
  }
  return totals;
}

/** From one array of counts by class for each feature. */
export function sparseCounts(byFeature: readonly ArrayLike<number>[]): SparseCounts {
  const offsets = new Int32Array(byFeature.length + 1);
  const classes: number[] = [];
  const counts: number[] = [];
  byFeature.forEach((byClass, feature) => {
    for (let label = 0; label < byClass.length; label++) {
      if (byClass[label] <= 0) continue;
      classes.push(label);
      counts.push(byClass[label]);
    }
    offsets[feature + 1] = counts.length;
  });
  return { offsets, classes: Uint16Array.from(classes), counts: Float64Array.from(counts) };
}
