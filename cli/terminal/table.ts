import { eastAsianWidth } from "get-east-asian-width";
import { printable } from "./text.ts";

const LONGEST_PADDED_CELL = 40;
const WIDTHLESS = /[\p{Mn}\p{Me}\p{Cf}]/gu;

/** Lines of aligned cells. `alignment` has an "l" or "r" for each column; its last letter serves the rest. */
export function table(rows: readonly (readonly string[])[], alignment = "lr"): string[] {
  const last = (rows[0]?.length ?? 0) - 1;
  const cells = rows.map((row) => row.map((cell, at) => printable(at === last ? cell : shorten(cell))));
  const widths = (cells[0] ?? []).map((_, at) =>
    cells.reduce((widest, row) => Math.max(widest, widthOf(row[at])), 0),
  );
  const pad = (cell: string, at: number) => {
    const space = " ".repeat(widths[at] - widthOf(cell));
    return (alignment[at] ?? alignment.at(-1)) === "r" ? space + cell : cell + space;
  };
  return cells.map((row) => `  ${row.map(pad).join("  ")}`.trimEnd());
}

function shorten(text: string): string {
  const characters = [...text];
  return characters.length > LONGEST_PADDED_CELL
    ? `${characters.slice(0, LONGEST_PADDED_CELL - 1).join("")}…`
    : text;
}

/** In terminal cells. Libraries that split text into graphemes are slow to load. */
function widthOf(text: string): number {
  let width = 0;
  for (const character of text.replace(WIDTHLESS, "")) width += eastAsianWidth(character.codePointAt(0) ?? 0);
  return width;
}
