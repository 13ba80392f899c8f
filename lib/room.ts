type Numbers = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** `values` if it is `length` long, or else a copy that is at least twice as long. Only `used` are copied. */
export function withRoom<Values extends Numbers>(
  values: Values,
  length: number,
  used = values.length,
): Values {
  if (length <= values.length) return values;
  const Type = values.constructor as new (length: number) => Values;
  const larger = new Type(Math.max(length, 2 * values.length));
  larger.set(values.subarray(0, used));
  return larger;
}
