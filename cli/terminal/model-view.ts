import type { ModelDescription, TableDescription } from "../../lib/classify/description.ts";
import { quote } from "../../lib/errors.ts";
import { paragraphs } from "./report-view.ts";
import { table } from "./table.ts";
import { count, counted, decimal } from "./text.ts";

const SHOWN_VALUES = 20;

export function modelLines({ label, variant, rows, classes, columns, tables }: ModelDescription): string[] {
  const labels = classes.map((one) => one.label);
  return paragraphs(
    [`Predicts ${quote(label)}; variant ${variant}, trained on ${counted(rows, "row")}`],
    table([["Class", "Prior"], ...classes.map((one) => [one.label, decimal(one.prior)])]),
    table([["Column", "Kind"], ...columns.map(({ name, kind }) => [name, kind])], "l"),
    ...tables.map((one) => tableLines(one, labels)),
  );
}

function tableLines(description: TableDescription, labels: string[]): string[] {
  const name = description.columns.join(" × ");
  const byClass = (rows: [string, number[]][]) =>
    table([["", ...labels], ...rows.map(([title, numbers]) => [title, ...numbers.map(decimal)])]);
  if (description.type === "gaussian") {
    return [
      `${name}: a normal density for each class`,
      ...byClass([
        ["mean", description.mean],
        ["variance", description.variance],
      ]),
    ];
  }
  const shown = description.values.slice(0, SHOWN_VALUES);
  const hidden = description.distinct - shown.length;
  return [
    description.type === "probabilities" ? `P(${name} | class)` : `${name}: added to each class's score`,
    ...byClass(shown.map((one) => [one.value, one.byClass])),
    ...(hidden > 0 ? [`  … and ${count(hidden)} more`] : []),
  ];
}
