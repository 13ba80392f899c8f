const MIB = 2 ** 20;

/** Input past any of these is refused with `limit_exceeded`. */
export const LIMITS = {
  fieldBytes: 8 * MIB,
  rowBytes: 16 * MIB,
  columns: 10_000,
  classes: 2_000,
  jsonDepth: 32,
  instancesPerRequest: 10_000,
  /** Lambda's synchronous payload, in either direction. */
  payloadBytes: 6 * MIB,
} as const;
