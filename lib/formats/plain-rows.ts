import type { Grid } from "./grid.ts";
import { CR, LF, QUOTE, type Text } from "./text-window.ts";

const BLOCK_BYTES = 32;
const LOW_BITS = 0x7f7f7f7f;

/**
 * The scanner's fast path: adds rows to `grid` until one needs more thought, or room in the grid. That is a row
 * with a quote that is doubled, stray or around a line end, and the last row in view. Tells whether a cell held the delimiter.
 *
 * Looking for one cell's end at a time costs a mispredicted branch for each cell. This marks all the special
 * bytes of a block in a bit mask first, with no branch.
 */
export function scanPlainRows(
  text: Text,
  view: DataView,
  grid: Grid,
  delimiter: number,
  quoting: boolean,
  maxBounds: number,
): boolean {
  const { bytes } = text;
  const { bounds, offsets, lines } = grid;
  const delimiters = Math.imul(delimiter, 0x01010101);
  const lastEnd = text.end - 1;
  let rows = grid.rows;
  let used = offsets[rows];
  let line = text.line;
  let rowStart = text.start;
  let start = rowStart;
  let inQuotes = false;
  /** 1 when the cell ends with a closing quote. */
  let closed = 0;
  let enclosed = false;

  blocks: for (
    let block = start;
    block < lastEnd && used + 2 * BLOCK_BYTES <= bounds.length;
    block += BLOCK_BYTES
  ) {
    let marks = 0;
    for (let offset = 0; offset < BLOCK_BYTES; offset += 4) {
      marks |= markSpecial(view.getInt32(block + offset, true), delimiters) << offset;
    }
    for (; marks !== 0; marks &= marks - 1) {
      const at = block + 31 - Math.clz32(marks & -marks);
      const byte = bytes[at];
      if (byte === delimiter && delimiter !== LF) {
        if (inQuotes) {
          enclosed = true;
          continue;
        }
        bounds[used++] = start;
        bounds[used++] = at - closed;
        start = at + 1;
        closed = 0;
      } else if (byte === QUOTE && quoting) {
        const next = bytes[at + 1];
        if (inQuotes ? next !== delimiter && next !== LF && next !== CR : at !== start) break blocks;
        if (inQuotes) closed = 1;
        else start++;
        inQuotes = !inQuotes;
      } else if ((byte === LF || byte === CR) && at >= rowStart) {
        if (inQuotes || at >= lastEnd || rows === lines.length || used - offsets[rows] >= maxBounds)
          break blocks;
        bounds[used++] = start;
        bounds[used++] = at - closed;
        lines[rows++] = line++;
        offsets[rows] = used;
        rowStart = start = byte === CR && bytes[at + 1] === LF ? at + 2 : at + 1;
        closed = 0;
      }
    }
  }
  grid.rows = rows;
  text.start = rowStart;
  text.line = line;
  return enclosed;
}

/** One bit for each of four bytes: set for the delimiter, a quote, or anything up to a carriage return. */
function markSpecial(word: number, delimiters: number): number {
  // Adding to a byte's low seven bits carries into the eighth unless they are zero, or too small.
  const notDelimiter = ((word ^ delimiters) & LOW_BITS) + LOW_BITS;
  const notQuote = ((word ^ 0x22222222) & LOW_BITS) + LOW_BITS;
  const notControl = (word & LOW_BITS) + 0x72727272;
  const special = ~((notDelimiter & notQuote & notControl) | word) & 0x80808080;
  return Math.imul(special >>> 7, 0x10204080) >>> 28;
}
