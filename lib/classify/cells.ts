import { type Scale, standardise } from "../bayes/bells.ts";
import type { Features } from "../bayes/feature-weights.ts";
import { rangeFinder } from "../bayes/ranges.ts";
import { categoryKey, hashCategory } from "../values/category.ts";
import { tidy } from "../values/fold.ts";
import { isUsableNumber } from "../values/magnitude.ts";
import { isMissingNumber, parseNumber } from "../values/number.ts";
import { decodeText } from "../values/row-batch.ts";
import { Spellings } from "../values/spellings.ts";
import { Vocabulary } from "../values/vocabulary.ts";
import type { Column } from "./artifact.ts";
import { type TextReader, textReaderOf } from "./text-cell.ts";

export const USABLE = 0;
export const MISSING = 1;
export const UNUSABLE = 2;

export const WHY_UNUSABLE = {
  number: "not a number",
  category: "unseen category",
  text: "no known words",
} as const;

/** Bounds what a classifier remembers of the cells that it has been asked about. */
const REMEMBERED_SPELLINGS = 4096;
const NO_VALUE = -2;
const key = new Int32Array(2);

/** One column of the row that is being scored. As features, it is its category. */
export class Cell implements Features {
  state = MISSING;
  number = Number.NaN;
  /** The number in standard deviations, where the column has a scale. */
  standardised = Number.NaN;
  readonly count = 1;
  /** The category; or the number's place in each of the column's ranges. */
  readonly ids: Int32Array;
  readonly amounts = Float64Array.of(1);
  readonly words?: TextReader;

  readonly #scale?: Scale;
  readonly #place?: (number: number, ids: Int32Array) => void;
  readonly #categories?: { vocabulary: Vocabulary; spellings: Spellings; ids: number[] };
  #bytes: Uint8Array = new Uint8Array(0);
  #start = 0;
  #end = 0;

  constructor(column: Column) {
    const { kind, vocabulary, ranges = [], scale } = column;
    this.#scale = scale;
    if (ranges.length > 0) this.#place = rangeFinder(ranges);
    this.ids = new Int32Array(Math.max(ranges.length, 1));
    if (kind === "text") this.words = textReaderOf(column);
    if (kind === "category")
      this.#categories = { vocabulary: new Vocabulary(vocabulary), spellings: new Spellings(), ids: [] };
  }

  read(bytes: Uint8Array, start: number, end: number): void {
    this.#bytes = bytes;
    this.#start = start;
    this.#end = end;
    if (start === end) this.state = MISSING;
    else if (this.#categories) this.state = this.#readCategory(this.#categories);
    else if (!this.words) this.state = this.#readNumber();
    else if (this.words.read(bytes, start, end)) this.state = USABLE;
    else this.state = this.words.tokens.count === 0 && categoryKey(this.text()) === "" ? MISSING : UNUSABLE;
  }

  text(): string {
    return tidy(decodeText(this.#bytes, this.#start, this.#end));
  }

  word(token: number): string {
    return this.words?.tokens.spelling(this.#bytes, token) ?? "";
  }

  #readNumber(): number {
    const number = parseNumber(this.#bytes, this.#start, this.#end);
    this.number = number;
    if (!isUsableNumber(number)) return isMissingNumber(this.text()) ? MISSING : UNUSABLE;
    this.#place?.(number, this.ids);
    if (this.#scale) this.standardised = standardise(number, this.#scale);
    return USABLE;
  }

  #readCategory({
    vocabulary,
    spellings,
    ids,
  }: {
    vocabulary: Vocabulary;
    spellings: Spellings;
    ids: number[];
  }): number {
    if (spellings.size === REMEMBERED_SPELLINGS) {
      spellings.clear();
      ids.length = 0;
    }
    const spelling = spellings.numberOf(this.#bytes, this.#start, this.#end);
    if (spelling === ids.length) {
      const present = hashCategory(this.#bytes, this.#start, this.#end, key);
      ids.push(present ? vocabulary.find(key[0], key[1]) : NO_VALUE);
    }
    this.ids[0] = ids[spelling];
    if (ids[spelling] >= 0) return USABLE;
    return ids[spelling] === NO_VALUE ? MISSING : UNUSABLE;
  }
}
