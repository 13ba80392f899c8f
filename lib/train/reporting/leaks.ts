import { sum } from "../../bayes/posterior.ts";
import type { Kind } from "../../classify/description.ts";
import { quote } from "../../errors.ts";
import { percent } from "../../figures.ts";
import { ROWS_TO_JUDGE_BY } from "../fitting/checks.ts";
import { type DataColumn, largest } from "../fitting/data-column.ts";
import type { Dataset } from "../fitting/dataset.ts";
import type { Learned } from "../fitting/learned.ts";
import type { Warning } from "../report.ts";
import { heldOutQuality } from "./held-out.ts";
import { isPlainlyWeak } from "./lone-column.ts";

const SUSPECTS = 3;
const MOST_BLANK = 0.3;
/** A measurement or a text can honestly come nearer to perfect than a category does. */
const TOLERATED_ERROR = { category: 0.03, number: 0.008, text: 0.002 };

/** Finds the columns that alone tell the label almost every time, and learns again without them. */
export function leakWarnings(
  dataset: Dataset,
  learned: Learned,
  learn: (dataset: Dataset) => Learned,
): Warning[] {
  const { columns } = dataset;
  if (columns.length < 2 || dataset.rows < ROWS_TO_JUDGE_BY) return [];
  const { accuracy, baselineAccuracy } = heldOutQuality(dataset, learned.heldOut);
  const tolerance = (kind: Kind) => Math.min(TOLERATED_ERROR[kind], 0.1 * (1 - baselineAccuracy));
  const qualityWith = (kept: DataColumn[]) => {
    const narrowed = { ...dataset, columns: kept };
    return heldOutQuality(narrowed, learn(narrowed).heldOut);
  };
  const givesItAway = (column: DataColumn) => {
    const blank = 1 - column.filledWeight / sum(dataset.classWeights);
    if (blank > MOST_BLANK || 1 - accuracy > 2 * tolerance(column.kind) + blank) return false;
    if (isPlainlyWeak(column, dataset)) return false;
    return 1 - (qualityWith([column]).answered.accuracy ?? 0) <= tolerance(column.kind);
  };
  const leaks = largest(learned.support, SUSPECTS)
    .map((index) => columns[index])
    .filter(givesItAway);
  if (leaks.length === 0) return [];
  const rest = columns.filter((column) => !leaks.includes(column));
  const accuracyWithout = rest.length > 0 ? qualityWith(rest).accuracy : baselineAccuracy;
  return leaks.map(({ name }) => ({
    code: "label_leak",
    column: name,
    accuracyWithout,
    message: `Column ${quote(name)} gives the label away: alone it is almost always right. Without ${leaks.length > 1 ? "such columns" : "it"}, accuracy is ${percent(accuracyWithout)}. If it is not known yet when you ask for a prediction, set it to "ignore" under "columns".`,
  }));
}
