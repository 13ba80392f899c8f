const COLUMNS = 20;
const CLASSES = 4;
const CELL = "00.000,";
const ROW_BYTES = COLUMNS * CELL.length + 2;
const ROWS_A_CHUNK = 8_192;
const ZERO = 48;

const HEADER = `${Array.from({ length: COLUMNS }, (_, column) => `x${column},`).join("")}label\n`;
const BLANK_CHUNK = `${CELL.repeat(COLUMNS)}a\n`.repeat(ROWS_A_CHUNK);

/** A seeded CSV of about `bytes` bytes: 20 numbers whose means depend a little on one of four classes. */
export async function* numbersCsv(bytes: number, seed: number): AsyncGenerator<Uint8Array> {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d);
    return Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 0;
  };
  yield Buffer.from(HEADER);
  for (let rows = Math.floor(bytes / ROW_BYTES); rows > 0; rows -= ROWS_A_CHUNK) {
    const chunk = Buffer.from(BLANK_CHUNK).subarray(0, Math.min(rows, ROWS_A_CHUNK) * ROW_BYTES);
    for (let at = 0; at < chunk.length; at += 2) {
      const label = next() >>> 30;
      for (let column = 0; column < COLUMNS; column++, at += CELL.length) {
        const value = 10_000 + 3_000 * ((label + column) % CLASSES) + (next() >>> 17) + (next() >>> 17);
        chunk[at] = ZERO + Math.floor(value / 10_000);
        chunk[at + 1] = ZERO + (Math.floor(value / 1_000) % 10);
        chunk[at + 3] = ZERO + (Math.floor(value / 100) % 10);
        chunk[at + 4] = ZERO + (Math.floor(value / 10) % 10);
        chunk[at + 5] = ZERO + (value % 10);
      }
      chunk[at] += label;
    }
    yield chunk;
  }
}
