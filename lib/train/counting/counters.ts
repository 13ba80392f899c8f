import type { Variant } from "../../settings.ts";
import { hashText } from "../../values/hash.ts";
import { CategoryCounter } from "./category-counter.ts";
import type { ColumnCounter, LabelledRows } from "./column-counter.ts";
import type { CountedKind } from "./kinds.ts";
import { NumberCounter } from "./number-counter.ts";
import { emptyProfile, observeCell, type Profile } from "./profile.ts";
import { TextCounter } from "./text-counter.ts";

export function counterFor(key: string, kind: CountedKind, variant: Variant): ColumnCounter {
  const [seed] = hashText(key);
  if (kind === "number") return new NumberCounter(seed, variant);
  if (kind === "category") return new CategoryCounter(seed);
  if (kind === "text") return new TextCounter(seed, variant);
  const profile = emptyProfile();
  return {
    profile,
    count: (rows, position) => kind === "date" && observeColumn(profile, rows, position),
    merge() {},
    finish: () => ({}),
  };
}

export function observeColumn(
  profile: Profile,
  { batch, labels }: Pick<LabelledRows, "batch" | "labels">,
  position: number,
): Profile {
  const { bytes, bounds, columns } = batch;
  for (let row = 0; row < labels.length; row++) {
    const at = 2 * (row * columns.length + position);
    if (labels[row] >= 0) observeCell(profile, bytes, bounds[at], bounds[at + 1], 1);
  }
  return profile;
}
