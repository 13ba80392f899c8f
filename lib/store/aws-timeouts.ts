/**
 * The SDK's timeouts are all off by default. `socketTimeout` limits silence, not length, so it also ends a
 * stalled body and spares a long transfer. From 6 s up the SDK arms it late, so it stays below that.
 */
export const AWS_TIMEOUTS = { connectionTimeout: 5_000, socketTimeout: 5_000 } as const;
