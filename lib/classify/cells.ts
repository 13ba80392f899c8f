import type { Features } from "../bayes/feature-weights.ts";
import { categoryKey } from "../values/category.ts";
import { DistinctKeys } from "../values/distinct-keys.ts";
import { tidy } from "../values/fold.ts";
import { hashText } from "../values/hash.ts";
import { isUsableNumber } from "../values/magnitude.ts";
import { isMissingNumber, parseNumber } from "../values/number.ts";
import { decodeText } from "../values/row-batch.ts";
import { Spellings } from "../values/spellings.ts";
import { Tokens } from "../values/tokens.ts";
import { Vocabulary } from "../values/vocabulary.ts";
import type { Column } from "./artifact.ts";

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

/** One column of the row that is being scored. A category is a single feature. */
export class Cell implements Features {
  state = MISSING;
  number = 0;
  count = 0;
  ids = new Int32Array(1);
  amounts = Float64Array.of(1);

  readonly #column: Column;
  readonly #vocabulary: Vocabulary;
  readonly #spellings = new Spellings();
  readonly #idBySpelling: number[] = [];
  #tokens?: Tokens;
  #distinct?: DistinctKeys;
  /** The token behind each feature of a text. */
  #sources = new Int32Array(1);
  #bytes: Uint8Array = new Uint8Array(0);
  #start = 0;
  #end = 0;

  constructor(column: Column) {
    this.#column = column;
    this.#vocabulary = new Vocabulary(column.vocabulary);
  }

  read(bytes: Uint8Array, start: number, end: number): void {
    this.#bytes = bytes;
    this.#start = start;
    this.#end = end;
    const { kind } = this.#column;
    if (start === end) this.state = MISSING;
    else if (kind === "number") this.state = this.#readNumber();
    else if (kind === "category") this.state = this.#readCategory();
    else this.state = this.#readText();
  }

  text(): string {
    return tidy(decodeText(this.#bytes, this.#start, this.#end));
  }

  /** How a text's feature is spelled there. */
  featureName(index: number): string {
    return this.#tokens?.spelling(this.#bytes, this.#sources[index]) ?? this.text();
  }

  #readNumber(): number {
    this.number = parseNumber(this.#bytes, this.#start, this.#end);
    if (isUsableNumber(this.number)) return USABLE;
    return isMissingNumber(this.text()) ? MISSING : UNUSABLE;
  }

  #readCategory(): number {
    if (this.#spellings.size === REMEMBERED_SPELLINGS) {
      this.#spellings.clear();
      this.#idBySpelling.length = 0;
    }
    const spelling = this.#spellings.numberOf(this.#bytes, this.#start, this.#end);
    if (spelling === this.#idBySpelling.length) {
      const key = categoryKey(this.text());
      this.#idBySpelling.push(key === "" ? NO_VALUE : this.#vocabulary.find(...hashText(key)));
    }
    const id = this.#idBySpelling[spelling];
    this.ids[0] = id;
    this.count = 1;
    if (id >= 0) return USABLE;
    return id === NO_VALUE ? MISSING : UNUSABLE;
  }

  #readText(): number {
    this.#tokens ??= new Tokens();
    this.#distinct ??= new DistinctKeys();
    const tokens = this.#tokens;
    tokens.readWords(this.#bytes, this.#start, this.#end);
    const once = this.#column.reading === "presence";
    const count = once ? this.#distinct.find(tokens.keys, tokens.count) : tokens.count;
    if (count > this.ids.length) {
      this.ids = new Int32Array(2 * count);
      this.#sources = new Int32Array(2 * count);
      this.amounts = new Float64Array(2 * count).fill(1);
    }
    this.count = 0;
    for (let index = 0; index < count; index++) {
      const token = once ? this.#distinct.positions[index] : index;
      const id = this.#vocabulary.find(tokens.keys[2 * token], tokens.keys[2 * token + 1]);
      if (id < 0) continue;
      this.#sources[this.count] = token;
      this.ids[this.count++] = id;
    }
    if (this.count > 0) return USABLE;
    return count === 0 && categoryKey(this.text()) === "" ? MISSING : UNUSABLE;
  }
}
