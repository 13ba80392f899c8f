/** The loops in which tuning spends its time. */

/** The engine checks the bounds of every read, so each weight is read or written once for several rows. */
export const ROWS_AT_ONCE = 4;

/** `starts` says where each row is in `values`. Writes each one's dot product with `weights[from..from + length]`. */
export function dotRows(
  values: Float32Array,
  starts: Int32Array,
  weights: Float64Array,
  from: number,
  length: number,
  into: Float64Array,
): void {
  const first = starts[0];
  const second = starts[1];
  const third = starts[2];
  const fourth = starts[3];
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  for (let at = 0; at < length; at++) {
    const weight = weights[(from + at) | 0];
    a += weight * values[(first + at) | 0];
    b += weight * values[(second + at) | 0];
    c += weight * values[(third + at) | 0];
    d += weight * values[(fourth + at) | 0];
  }
  into[0] = a;
  into[1] = b;
  into[2] = c;
  into[3] = d;
}

/** Adds each row, so many `times`, to `into[to..to + length]`. */
export function addRows(
  values: Float32Array,
  starts: Int32Array,
  times: Float64Array,
  into: Float64Array,
  to: number,
  length: number,
): void {
  const first = starts[0];
  const second = starts[1];
  const third = starts[2];
  const fourth = starts[3];
  const a = times[0];
  const b = times[1];
  const c = times[2];
  const d = times[3];
  for (let at = 0; at < length; at++) {
    const early = a * values[(first + at) | 0] + b * values[(second + at) | 0];
    into[(to + at) | 0] += early + (c * values[(third + at) | 0] + d * values[(fourth + at) | 0]);
  }
}

export function addScaled(
  into: Float64Array,
  to: number,
  values: Float32Array,
  from: number,
  length: number,
  times: number,
): void {
  for (let at = 0; at < length; at++) into[to + at] += times * values[from + at];
}
