import { fold, tidy } from "./fold.ts";

const DECIMAL = /^(-?(?:0|[1-9]\d*))\.(\d*?)0*$/;

/** Two cells are the same category when their keys are equal. A missing value's key is empty. */
export function categoryKey(text: string): string {
  const key = fold(tidy(text));
  if (key === "null") return "";
  // By the digits and not through a float, so that long codes and leading zeros stay apart.
  const decimal = key.length < 40 ? DECIMAL.exec(key) : null;
  if (!decimal) return key;
  return decimal[2] === "" ? decimal[1] : `${decimal[1]}.${decimal[2]}`;
}

/** A label as it is shown. 1.0 is 1, as a JSON number would have it. */
export function labelSpelling(text: string): string {
  return tidy(text).replace(/^(-?\d+)\.0+$/, "$1");
}

/** Finds the class that a written label names: by its spelling, and failing that regardless of case. */
export function classFinder(classes: readonly string[]): (label: string) => number | undefined {
  const bySpelling = new Map(classes.map((label, index) => [label, index]));
  const byKey = new Map(classes.map((label, index) => [categoryKey(label), index]));
  return (label) => bySpelling.get(labelSpelling(label)) ?? byKey.get(categoryKey(label));
}
