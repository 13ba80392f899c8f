import { columnsOf, FORMAT, type Model, writeArtifact } from "../classify/artifact.ts";
import type { Settings } from "../settings.ts";
import { learnAuto } from "./auto/learn.ts";
import { checkTrainable } from "./fitting/checks.ts";
import { type Dataset, datasetOf } from "./fitting/dataset.ts";
import { decide } from "./fitting/decisions.ts";
import type { Learned } from "./fitting/learned.ts";
import { learnTextbook } from "./fitting/textbook.ts";
import type { HeldOut, Report } from "./report.ts";
import { columnReports } from "./reporting/columns.ts";
import { accuracyError, doubtfulRows, heldOutQuality, rowResults } from "./reporting/held-out.ts";
import { leakWarnings } from "./reporting/leaks.ts";
import { dataWarnings, labelWarnings, readingWarnings, resultWarnings } from "./reporting/warnings.ts";
import type { Statistics } from "./statistics.ts";

/** Change it whenever counting or fitting changes: caches are then dropped and models trained again. */
export const TRAINER = "2";

export interface Fitted {
  /** JSON text. */
  artifact: string;
  report: Report;
  heldOut: HeldOut;
}

export function fit(statistics: Statistics, settings: Settings): Fitted {
  checkTrainable(statistics, settings);
  const dataset = datasetOf(statistics, settings);
  const learn = (data: Dataset) =>
    data.variant === "auto" ? learnAuto(data) : learnTextbook(data, settings);
  const learned = learn(dataset);
  const decisions = decide(dataset, learned, settings);
  const { variant, label, rows, classes } = dataset;
  const { priors, thresholds, abstainBelow } = decisions;
  const model: Model = {
    ...{
      format: FORMAT,
      variant,
      label,
      rows,
      classes,
      priors,
      bias: learned.bias,
      thresholds,
      abstainBelow,
    },
    ...inFileOrder(learned, dataset, statistics),
  };

  const heldOut = rowResults(dataset, learned.heldOut);
  const quality = heldOutQuality(dataset, decisions.heldOut, decisions);
  const findings = {
    ...{ variant, label, labelGuessed: settings.label === undefined, files: statistics.notes.files },
    ...quality,
    rows,
    heldOutRows: heldOut.id.length,
    accuracyError: accuracyError(quality.accuracy, decisions.heldOut),
    skipped: { unlabelled: statistics.notes.unlabelled, unreadable: statistics.notes.unreadable },
    classes: quality.classes.map((each, index) => ({ ...each, rows: statistics.classes[index].rows })),
    columns: columnReports(statistics, dataset, learned),
    doubtful: doubtfulRows(dataset, learned),
  };
  const warnings = [
    ...labelWarnings(statistics, settings),
    ...leakWarnings(dataset, learned, learn),
    ...resultWarnings(findings, decisions),
    ...dataWarnings(statistics, dataset, learned.copies),
    ...readingWarnings(statistics, dataset),
  ];
  return { artifact: writeArtifact(model), report: { ...findings, warnings }, heldOut };
}

/** People expect columns in the order of their file, in `missing` and in forms. */
function inFileOrder(
  { columns, terms }: Learned,
  dataset: Dataset,
  { names }: Statistics,
): Pick<Model, "columns" | "terms"> {
  const learnedAt = new Map(dataset.columns.map(({ key }, index) => [key, index]));
  const order = names.flatMap(({ key }) => learnedAt.get(key) ?? []);
  const movedTo = new Int32Array(order.length);
  for (const [to, from] of order.entries()) movedTo[from] = to;
  const moved = terms.map((term) =>
    "columns" in term
      ? { ...term, columns: term.columns.map((column) => movedTo[column]) }
      : { ...term, column: movedTo[term.column] },
  );
  const placeOf = (term: (typeof moved)[number]) =>
    columnsOf(term).length === 1 ? columnsOf(term)[0] : order.length;
  return {
    columns: order.map((index) => columns[index]),
    terms: moved.sort((a, b) => placeOf(a) - placeOf(b)),
  };
}
