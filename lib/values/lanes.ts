/** Bytes are read four at a time, because a loop over a cell's bytes ends with a mispredicted branch. */
export const LANE_MASKS = Int32Array.of(0, 0xff, 0xffff, 0xffffff, -1, -1, -1, -1, -1);
/** The same for the second of two lanes. */
export const SECOND_LANE_MASKS = Int32Array.of(0, 0, 0, 0, 0, 0xff, 0xffff, 0xffffff, -1);

let viewed: Uint8Array = new Uint8Array(0);
let view: DataView = new DataView(viewed.buffer);

/** The little-endian 32 bits from `at` on, with zeros past the end of the bytes. */
export function laneAt(bytes: Uint8Array, at: number): number {
  return bytes === viewed && at + 4 <= bytes.length ? view.getInt32(at, true) : laneBySteps(bytes, at);
}

function laneBySteps(bytes: Uint8Array, at: number): number {
  if (bytes !== viewed) {
    viewed = bytes;
    view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }
  let lane = 0;
  for (let from = Math.min(at + 4, bytes.length) - 1; from >= at; from--) lane = (lane << 8) | bytes[from];
  return lane;
}
