/** Squares of anything larger overflow. */
const LARGEST = 1e150;

/** Whether a parsed cell is a number that the arithmetic can take; false for NaN. */
export function isUsableNumber(value: number): boolean {
  return Math.abs(value) < LARGEST;
}
