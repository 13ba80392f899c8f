import { closest } from "fastest-levenshtein";
import { quote } from "./errors.ts";

export function didYouMean(written: string, known: readonly string[]): string {
  return `Did you mean ${quote(closest(written.slice(0, 200), known))}?`;
}
