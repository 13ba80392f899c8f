import { fold } from "../values/fold.ts";
import { isFigure, profileColumn, type SampleRow } from "./sample.ts";

/** What spreadsheets and people put at the head of a totals row. */
export const TOTAL_WORDS = [
  ...["total", "totals", "grand total", "subtotal", "sub-total", "sub total", "sum", "average", "mean"],
  ...["toplam", "genel toplam", "gesamt", "summe", "ergebnis", "gesamtergebnis", "totale", "totaal"],
  ...["total général", "total general", "total geral", "razem", "suma", "summa", "итого", "всего", "итог"],
  ...["合计", "总计", "合計", "総計", "總計", "합계", "المجموع", "कुल"],
];
const FOLDED = new Set(TOTAL_WORDS.map(fold));

const isTotalWord = (cell: string) => cell.length < 20 && FOLDED.has(fold(cell.replace(/\s*:$/, "")));

/** Tells totals rows from rows of a category that is called "Total", by the rows of the sample. */
export class Totals {
  readonly #sample: SampleRow[];
  #columns?: Column[];

  constructor(sample: SampleRow[]) {
    this.#sample = sample;
  }

  isTotals(row: SampleRow, isFinal: boolean): boolean {
    const places = row.cells.flatMap((cell, column) => (cell === "" ? [] : [column]));
    const numbers = places.filter((column) => !Number.isNaN(row.numbers[column]));
    const words = places.filter((column) => !isFigure(row, column));
    const named = words.find((column) => isTotalWord(row.cells[column]));
    const isSampled = row.line <= (this.#sample.at(-1)?.line ?? 0);
    if (numbers.length === 0) return false;

    if (named === undefined) {
      if (!isFinal || !isSampled || numbers.length < Math.max(2, places.length)) return false;
      const above = describe(this.#sample.slice(0, -1), row.cells.length);
      return numbers.every(
        (column) => above[column].terms >= 5 && isSum(row.numbers[column], above[column], true),
      );
    }

    this.#columns ??= describe(this.#sample, row.cells.length);
    const columns = this.#columns;
    if (columns.length !== row.cells.length) return false;
    if (columns[named].figures) return words.length === 1;
    const isSubtotal = /^sub/i.test(row.cells[named]);
    if (columns[named].totalWords > 1 && !isSubtotal) return false;
    const sums = numbers.filter((column) => isSum(row.numbers[column], columns[column], isSampled));
    const addsUp = sums.length >= numbers.length / 2;
    const isOdd =
      words.length === 1 &&
      columns.some(({ full, terms, figures }, column) =>
        row.cells[column] === "" ? full : numbers.includes(column) && !figures && terms === 0,
      );
    return isFinal || isSubtotal ? addsUp || isOdd : addsUp && (isOdd || isSampled);
  }
}

type Column = ReturnType<typeof describe>[number];

function describe(sample: SampleRow[], width: number) {
  const rows = sample.filter((row) => !row.cells.some(isTotalWord));
  return Array.from({ length: width }, (_, column) => {
    const { figures, filled } = profileColumn(rows, column);
    const terms = rows.map((row) => row.numbers[column]).filter(Boolean);
    return {
      figures,
      full: filled > 0 && filled === rows.length,
      sum: terms.reduce((sum, term) => sum + term, 0),
      terms: terms.length,
      totalWords: sample.filter((row) => isTotalWord(row.cells[column] ?? "")).length,
    };
  });
}

/** Past the sample the true sum is unknown, but it is no smaller than the sample's. */
function isSum(value: number, { sum, terms }: Column, isSampled: boolean): boolean {
  if (terms < 2 || sum === 0) return false;
  return isSampled ? Math.abs(value / sum - 1) < 1e-4 : terms >= 10 && value / sum > 0.999;
}
