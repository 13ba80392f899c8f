import type { Statistics } from "./statistics.ts";

const TYPES = { Uint8Array, Uint16Array, Int32Array, Float64Array };
/** The whole size and the JSON's size. */
const PREAMBLE_BYTES = 8;

interface ArrayPlace {
  arrayType: keyof typeof TYPES;
  at: number;
  length: number;
}

const aligned = (size: number) => Math.ceil(size / 8) * 8;

/** JSON, followed by the bytes of its typed arrays, which decoding then uses where they lie. */
export function encodeStatistics(statistics: Statistics): Uint8Array {
  const arrays: [number, Uint8Array][] = [];
  let size = 0;
  const text = JSON.stringify(statistics, (_key, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const at = size;
    arrays.push([at, new Uint8Array(value.buffer, value.byteOffset, value.byteLength)]);
    size += aligned(value.byteLength);
    return { arrayType: value.constructor.name, at, length: (value as Uint8Array).length };
  });
  const json = new TextEncoder().encode(text);
  const start = PREAMBLE_BYTES + aligned(json.length);
  const bytes = new Uint8Array(start + size);
  new Uint32Array(bytes.buffer, 0, 2).set([bytes.length, json.length]);
  bytes.set(json, PREAMBLE_BYTES);
  for (const [at, array] of arrays) bytes.set(array, start + at);
  return bytes;
}

/** Throws when the bytes are cut short or are something else. */
export function decodeStatistics(encoded: Uint8Array): Statistics {
  const { buffer, byteOffset } = encoded.byteOffset % 8 === 0 ? encoded : new Uint8Array(encoded);
  const [size, jsonSize] = new Uint32Array(buffer, byteOffset, 2);
  if (size !== encoded.length) throw new Error("The statistics are not whole.");
  const start = byteOffset + PREAMBLE_BYTES + aligned(jsonSize);
  const revive = (node: Record<string, unknown>) => {
    for (const key in node) {
      const value = node[key];
      if (typeof value !== "object" || value === null) continue;
      if ("arrayType" in value) {
        const { arrayType, at, length } = value as ArrayPlace;
        node[key] = new TYPES[arrayType](buffer as ArrayBuffer, start + at, length);
      } else revive(value as Record<string, unknown>);
    }
  };
  const statistics = JSON.parse(
    new TextDecoder().decode(encoded.subarray(PREAMBLE_BYTES, PREAMBLE_BYTES + jsonSize)),
  );
  revive(statistics);
  return statistics;
}
