import { quote } from "../../lib/errors.ts";
import type { ColumnReport, Quality, Report } from "../../lib/train/report.ts";
import { table } from "./table.ts";
import { count, counted, percent } from "./text.ts";

const SHOWN = { classes: 20, columns: 10, words: 6, mistakes: 3, doubtful: 3 };

/** The short form of a training report. Every warning and every column left out is named. */
export function reportLines(report: Report): string[] {
  const guess = report.labelGuessed ? " (guessed; the label setting, --label, chooses another)" : "";
  const error = ` ± ${(100 * report.accuracyError).toFixed(1)}`;
  return paragraphs(
    [
      `Label column: ${quote(report.label)}${guess}`,
      `Trained on ${counted(report.rows, "row")} in ${counted(report.files, "file")}: ` +
        `${counted(report.classes.length, "class", "classes")}, variant ${report.variant}`,
    ],
    summaryLines(report, `${error} on ${counted(report.heldOutRows, "held-out row")}`),
    classLines(report),
    mistakeLines(report),
    columnLines(report.columns),
    wordLines(report.columns),
    doubtfulLines(report),
    report.warnings.map(({ message }) => `Warning: ${message}`),
  );
}

export function qualityLines(quality: Quality): string[] {
  return paragraphs(
    summaryLines(quality, ` on ${counted(quality.rows, "row")}`),
    classLines(quality),
    mistakeLines(quality),
  );
}

/** Joins those that are not empty, with a blank line between. */
export function paragraphs(...groups: string[][]): string[] {
  return groups.filter((lines) => lines.length > 0).flatMap((lines, at) => (at > 0 ? ["", ...lines] : lines));
}

function summaryLines(quality: Quality, basis: string): string[] {
  const { accuracy, baselineAccuracy, macroF1, logLoss, ece, answered } = quality;
  const lines = [
    `Accuracy ${percent(accuracy)}${basis}; always guessing the commonest class gets ${percent(baselineAccuracy)}`,
    `Macro-F1 ${macroF1.toFixed(3)}, log-loss ${logLoss.toFixed(3)}, calibration error ${ece.toFixed(3)}`,
  ];
  if (answered.share < 1) {
    lines.push(
      `Answers ${percent(answered.share)} of rows (${percent(answered.accuracy)} right), abstains on the rest`,
    );
  }
  return lines;
}

const more = (hidden: number) => (hidden > 0 ? [`  … and ${count(hidden)} more (--json has them all)`] : []);

function classLines({ classes }: Quality): string[] {
  const shown = classes.toSorted((a, b) => b.rows - a.rows).slice(0, SHOWN.classes);
  return [
    ...table([
      ["Class", "Rows", "Precision", "Recall"],
      ...shown.map((one) => [one.label, count(one.rows), percent(one.precision), percent(one.recall)]),
    ]),
    ...more(classes.length - shown.length),
  ];
}

function mistakeLines({ classes, confusion }: Quality): string[] {
  // With two classes, precision and recall have said it all.
  if (classes.length <= 2) return [];
  const mistakes = confusion
    .flatMap((answers, actual) =>
      answers.flatMap((rows, answer) => (rows > 0 && answer !== actual ? [{ rows, actual, answer }] : [])),
    )
    .sort((a, b) => b.rows - a.rows)
    .slice(0, SHOWN.mistakes)
    .map(({ rows, actual, answer }) => {
      return `  ${quote(classes[actual].label)} taken for ${quote(classes[answer].label)}: ${counted(Math.round(rows), "row")}`;
    });
  return mistakes.length > 0 ? ["Commonest mistakes", ...mistakes] : [];
}

function columnLines(columns: ColumnReport[]): string[] {
  const used = columns.filter(({ kind }) => kind !== "ignored").sort((a, b) => b.importance - a.importance);
  return [
    ...table(
      [
        ["Column", "Kind", "Importance", "Missing"],
        ...used
          .slice(0, SHOWN.columns)
          .map(({ name, kind, importance, missing }) => [name, kind, percent(importance), percent(missing)]),
      ],
      "llr",
    ),
    ...more(used.length - SHOWN.columns),
    ...columns
      .filter(({ kind }) => kind === "ignored")
      .map(({ name, reason }) => `  Left out ${quote(name)}${reason ? `: ${reason}` : ""}`),
  ];
}

function wordLines(columns: ColumnReport[]): string[] {
  const [main] = columns.filter(({ words }) => words?.length).sort((a, b) => b.importance - a.importance);
  if (!main?.words) return [];
  const rows = main.words
    .slice(0, SHOWN.classes)
    .map(({ label, words }) => [label, words.slice(0, SHOWN.words).join(", ")]);
  return [`Telling words in ${quote(main.name)}`, ...table(rows, "l")];
}

function doubtfulLines({ doubtful }: Report): string[] {
  const rows = doubtful
    .slice(0, SHOWN.doubtful)
    .map(
      ({ file, line, label, predicted, probability }) =>
        `  ${file}, line ${line}: labelled ${quote(label)}, looks like ${quote(predicted)} (${percent(probability)})`,
    );
  return rows.length > 0 ? ["Rows most likely mislabelled", ...rows] : [];
}
