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
  #columns?: { figures: boolean; full: boolean; sum: number; terms: number; words: number }[];

  constructor(sample: SampleRow[]) {
    this.#sample = sample;
  }

  /** Whether a row that holds a word such as "Total" is one. */
  isNamed(row: SampleRow): boolean {
    const words = row.cells.flatMap((cell, column) => (cell === "" || isFigure(row, column) ? [] : [column]));
    const place = words.find((column) => isTotalWord(row.cells[column]));
    if (place === undefined || row.numbers.every(Number.isNaN)) return false;
    const columns = this.#describe(row);
    if (columns[place]?.figures) return true;
    const isRare = (columns[place]?.words ?? 0) <= 1 || /^sub/i.test(row.cells[place]);
    const hasGap = row.cells.some((cell, column) => cell === "" && columns[column]?.full);
    if (words.length === 1 && isRare && hasGap) return true;
    return isRare && row.numbers.some((value, column) => this.#isSum(value, column, row, 2));
  }

  /** Whether a file's last row holds nothing but the sums of the columns. */
  isBare(row: SampleRow): boolean {
    const filled = row.cells.flatMap((cell, column) => (cell === "" ? [] : [column]));
    if (filled.length < 2 || filled.some((column) => Number.isNaN(row.numbers[column]))) return false;
    const earlier = new Totals(this.#sample.filter((other) => other.line !== row.line));
    return filled.every((column) => earlier.#isSum(row.numbers[column], column, row, 5, this.#holds(row)));
  }

  #holds(row: SampleRow): boolean {
    return row.line <= (this.#sample.at(-1)?.line ?? 0);
  }

  /** Past the sample the true sum is unknown, but it is no smaller than the sample's. */
  #isSum(value: number, column: number, row: SampleRow, fewest: number, exact = this.#holds(row)): boolean {
    const { sum = 0, terms = 0 } = this.#describe(row)[column] ?? {};
    if (terms < fewest || sum === 0) return false;
    return exact ? Math.abs(value / sum - 1) < 1e-4 : terms >= 10 && value / sum > 0.999;
  }

  #describe({ cells }: SampleRow) {
    if (this.#columns) return this.#columns;
    const rows = this.#sample.filter((row) => !row.cells.some(isTotalWord));
    this.#columns = cells.map((_, column) => {
      const { figures, filled } = profileColumn(rows, column);
      const terms = rows.map((row) => row.numbers[column]).filter(Boolean);
      return {
        figures,
        full: filled > 0 && filled === rows.length,
        sum: terms.reduce((sum, term) => sum + term, 0),
        terms: terms.length,
        words: this.#sample.filter((row) => isTotalWord(row.cells[column] ?? "")).length,
      };
    });
    return this.#columns;
  }
}
