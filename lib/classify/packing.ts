import { toBase64 } from "@exodus/bytes/base64.js";

export type NumberArray = Int32Array | Uint16Array | Float64Array;

/**
 * A long array in base64. `varint`: whole numbers, zigzag LEB128. `steps`: the same, of each number less the
 * one before. `raw`: the array's own little-endian bytes.
 */
export interface Packed {
  packing: "varint" | "steps" | "raw";
  length: number;
  data: string;
}

/** Up to this length an array stays plain JSON, which people can read. */
const PLAIN_LENGTH = 32;
const LARGEST_VARINT = 2 ** 30;

export function pack(values: NumberArray): number[] | Packed {
  const { length } = values;
  if (length <= PLAIN_LENGTH) return Array.from(values);
  const packing = packingOf(values);
  const bytes =
    packing === "raw"
      ? new Uint8Array(values.buffer, values.byteOffset, values.byteLength)
      : varintsOf(values, packing === "steps");
  return { packing, length, data: toBase64(bytes) };
}

function packingOf(values: NumberArray): Packed["packing"] {
  let falls = 0;
  for (let index = 0, before = -LARGEST_VARINT; index < values.length; before = values[index++] | 0) {
    const whole = values[index] | 0;
    if (whole !== values[index] || whole >= LARGEST_VARINT || whole <= -LARGEST_VARINT) return "raw";
    falls |= whole - before;
  }
  return falls < 0 ? "varint" : "steps";
}

function varintsOf(values: NumberArray, inSteps: boolean): Uint8Array {
  const bytes = new Uint8Array(5 * values.length);
  const stepMask = -Number(inSteps) | 0;
  let size = 0;
  for (let index = 0, before = 0; index < values.length; before = values[index++] & stepMask) {
    const value = (values[index] - before) | 0;
    let bits = (value << 1) ^ (value >> 31);
    for (; bits >>> 7 !== 0; bits >>>= 7) bytes[size++] = bits | 128;
    bytes[size++] = bits;
  }
  return bytes.subarray(0, size);
}

/** Throws when the data does not hold `length` numbers. */
export function unpack<Values extends NumberArray>(
  packed: number[] | Packed,
  Type: new (length: number) => Values,
): Values {
  if (Array.isArray(packed)) {
    const values = new Type(packed.length);
    values.set(packed);
    return values;
  }
  const text = atob(packed.data);
  const values = new Type(Math.min(packed.length, text.length));
  const used = packed.packing === "raw" ? readRaw(text, values) : readVarints(text, values);
  if (used !== text.length || values.length !== packed.length)
    throw new Error("an array has the wrong length");
  if (packed.packing === "steps") accumulate(values);
  return values;
}

function readRaw(text: string, values: NumberArray): number {
  const bytes = new Uint8Array(values.buffer);
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes.length;
}

function readVarints(text: string, values: NumberArray): number {
  let at = 0;
  for (let index = 0; index < values.length; index++) {
    let byte = text.charCodeAt(at++);
    let bits = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = text.charCodeAt(at++);
      bits |= (byte & 127) << shift;
    }
    values[index] = (bits >>> 1) ^ -(bits & 1);
  }
  return at;
}

function accumulate(values: NumberArray): void {
  for (let index = 1; index < values.length; index++) values[index] += values[index - 1];
}
