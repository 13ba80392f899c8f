import type { View } from "./view.ts";

/** The left-out scores of the tuning rows, as `values[(row * classCount + label) * stride + slot]`. */
export class ScoreMatrix {
  readonly observations: Int32Array;
  readonly classCount: number;
  readonly stride: number;
  readonly values: Float32Array;
  /** Each view with its first slot. */
  readonly views: { view: View; slot: number }[] = [];
  /** The slots in use. */
  width = 0;

  constructor(observations: Int32Array, classCount: number, mostSlots: number) {
    this.observations = observations;
    this.classCount = classCount;
    this.stride = mostSlots;
    this.values = new Float32Array(observations.length * classCount * mostSlots);
  }

  add(views: readonly View[]): void {
    if (views.length === 0) return;
    const { observations, classCount, stride, values } = this;
    const added = views.map((view) => {
      this.width += view.width;
      return { view, slot: this.width - view.width };
    });
    this.views.push(...added);
    for (const view of views) view.prepare?.(observations);
    const scores = new Float64Array(classCount * stride);
    for (let row = 0; row < observations.length; row++) {
      for (const { view, slot } of added) {
        if (!view.score(observations[row], scores)) continue;
        const { width } = view;
        for (
          let label = 0, from = 0, to = row * classCount * stride + slot;
          label < classCount;
          label++, to += stride
        ) {
          for (let part = 0; part < width; part++) values[to + part] = scores[from++];
        }
      }
    }
  }

  /** The mean square of each of `width` slots. */
  spreads(slot: number, width: number): Float64Array {
    const { values, stride } = this;
    const squares = new Float64Array(width);
    for (let at = slot; at < values.length; at += stride) {
      for (let part = 0; part < width; part++) squares[part] += values[at + part] * values[at + part];
    }
    return squares.map((square) => square / Math.max(values.length / stride, 1));
  }
}
