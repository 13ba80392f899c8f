import { evaluate } from "../../lib/train/evaluate.ts";
import { randomSource, tableOf, times } from "./training.ts";

export const qualityOn = ({ classifier }, text) => evaluate(classifier, tableOf(text));
export const codes = ({ report }) => report.warnings.map(({ code }) => code);

/** Short texts from a long-tailed vocabulary, of which each class favours a part. */
export function messages(seed, count, labelOf, lean = 0.3) {
  const random = randomSource(seed);
  const word = (number) =>
    [...number.toString(20)].map((digit) => String.fromCharCode(97 + parseInt(digit, 20))).join("o");
  return times(count, (row) => {
    const label = labelOf(row, random);
    const next = () => {
      const rank = Math.floor(1500 ** random.next());
      return word(2 * rank + (random.next() < lean ? Number(label === "spam") : random.below(2)));
    };
    return [times(6 + random.below(8), next).join(" "), label];
  });
}
export const evenly = (row) => (row % 2 ? "spam" : "ham");
export const TEXT = ["text", "label"];

export function measurements(seed, count) {
  const random = randomSource(seed);
  return times(count, (row) => {
    const label = row % 3;
    const shift = (by) => (by * label + random.normal()).toFixed(3);
    return [
      shift(1),
      shift(-0.7),
      shift(0),
      random.next() < 0.4 ? "pqr"[label] : random.pick([..."pqrs"]),
      "ABC"[label],
    ];
  });
}
export const TABLE = ["a", "b", "noise", "kind", "label"];
