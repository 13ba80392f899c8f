import { BayesError } from "../errors.ts";
import { withDecimalPoints } from "./decimal.ts";
import { findDialect, SEMICOLON } from "./dialect.ts";
import type { Grid } from "./grid.ts";
import { gridBatches } from "./grid-table.ts";
import { type Dialect, type Finding, Scanner } from "./scanner.ts";
import type { FileBatch, Reading } from "./source.ts";
import { COMMA, fieldTooLong, rowTooLong, type TextWindow, tooManyColumns } from "./text-window.ts";

export async function* readDelimited(window: TextWindow, reading: Reading): AsyncIterable<FileBatch> {
  const dialect = await findDialect(window, reading);
  const habit = dialect.delimiter === COMMA ? "point" : dialect.delimiter === SEMICOLON ? "comma" : "either";
  yield* withDecimalPoints(gridBatches(scanGrids(window, dialect, reading), reading), reading, habit);
}

async function* scanGrids(window: TextWindow, dialect: Dialect, reading: Reading): AsyncIterable<Grid> {
  const scanner = new Scanner(dialect);
  let doubted = 0;
  for (;;) {
    const before = window.start;
    const grid = scanner.scan(window);
    for (const finding of scanner.findings) {
      if (finding.kind !== "rows-in-quotes") report(finding, reading);
      else if (doubted++ === 0) {
        const message = "a quoted value holds what look like whole rows. If they are rows, close the quote.";
        reading.listener.notice(message, finding.line);
      }
    }
    if (grid.rows > 0) yield grid;
    if (grid.last) return;
    await window.advance(window.start > before);
  }
}

function report({ kind, line }: Finding, { file, listener }: Reading): void {
  if (kind === "long-field") throw fieldTooLong(file, line);
  if (kind === "long-row") throw rowTooLong(file, line);
  if (kind === "many-cells") throw tooManyColumns(file, line);
  const message =
    'a quote is opened and not closed. Close it, and write each quote inside a quoted value twice ("").';
  listener.badRow(new BayesError("invalid_file", message, { file, line }));
}
