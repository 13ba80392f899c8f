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

/** Counts while they grow. A class's counts lie together, because a row adds to one class only. */
export class CountGrid {
  cells = new Float64Array(0);
  /** The count of a feature in a class is `cells[label * stride + feature]`. */
  stride = 0;
  #classRoom = 0;

  reserve(features: number, classes: number): void {
    if (features <= this.stride && classes <= this.#classRoom) return;
    // Fourfold, since the copies left behind take more memory than room that is never used.
    const stride = features > this.stride ? 4 ** Math.ceil(Math.log2(features) / 2) : this.stride;
    const classRoom = classes > this.#classRoom ? Math.max(classes, 2 * this.#classRoom) : this.#classRoom;
    const cells = new Float64Array(stride * classRoom);
    for (let label = 0; label < this.#classRoom; label++) {
      // Zeros are not copied: memory that is never written costs nothing.
      for (let feature = 0; feature < this.stride; feature++) {
        const count = this.cells[label * this.stride + feature];
        if (count !== 0) cells[label * stride + feature] = count;
      }
    }
    this.cells = cells;
    this.stride = stride;
    this.#classRoom = classRoom;
  }

  /** Adds counts whose features and classes have other numbers here. */
  merge({ offsets, classes, counts }: SparseCounts, featureOf: Int32Array, classOf: ArrayLike<number>): void {
    const { cells, stride } = this;
    for (let feature = 0; feature < featureOf.length; feature++) {
      for (let entry = offsets[feature]; entry < offsets[feature + 1]; entry++) {
        cells[classOf[classes[entry]] * stride + featureOf[feature]] += counts[entry];
      }
    }
  }

  /** `rankOf` renumbers the features; `classOrder` lists the classes in their new order. */
  toSparse(rankOf: Int32Array, classOrder: readonly number[]): SparseCounts {
    const { cells, stride } = this;
    const sizes = new Int32Array(rankOf.length);
    for (const label of classOrder) {
      for (let feature = 0; feature < sizes.length; feature++) {
        sizes[feature] += Number(cells[label * stride + feature] > 0);
      }
    }
    const offsets = new Int32Array(rankOf.length + 1);
    for (let feature = 0; feature < sizes.length; feature++) offsets[rankOf[feature] + 1] = sizes[feature];
    for (let rank = 0; rank < sizes.length; rank++) offsets[rank + 1] += offsets[rank];
    const classes = new Uint16Array(offsets[sizes.length]);
    const counts = new Float64Array(classes.length);
    for (let feature = 0; feature < sizes.length; feature++) {
      let entry = offsets[rankOf[feature]];
      for (let label = 0, stop = entry + sizes[feature]; entry < stop; label++) {
        const count = cells[classOrder[label] * stride + feature];
        if (count <= 0) continue;
        classes[entry] = label;
        counts[entry++] = count;
      }
    }
    return { offsets, classes, counts };
  }
}
