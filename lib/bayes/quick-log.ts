const STEP_BITS = 10;
const STEPS = 2 ** STEP_BITS;
const REST_BITS = 23 - STEP_BITS;
/** The logarithms of evenly spaced numbers from 1 to 2. */
const LOGS = new Float64Array(STEPS + 1).map((_, step) => Math.log(1 + step / STEPS));

const single = new Float32Array(1);
const bitsOf = new Int32Array(single.buffer);

/** `Math.log` to within 2e-7, of a number from 1e-37 to 1e38, in a fifth of the time. For tuning only. */
export function quickLog(value: number): number {
  single[0] = value;
  const bits = bitsOf[0];
  const step = (bits >> REST_BITS) & (STEPS - 1);
  const rest = (bits & (2 ** REST_BITS - 1)) / 2 ** REST_BITS;
  return ((bits >> 23) - 127) * Math.LN2 + LOGS[step] + rest * (LOGS[step + 1] - LOGS[step]);
}
