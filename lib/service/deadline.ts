import { BayesError } from "../errors.ts";
import type { Counter } from "./counter.ts";

/** A smaller file that outlasts an invocation points to a slow store, which passes. */
const LARGE_FILE_BYTES = 32 * 2 ** 20;

/** Something was counted and kept, so another attempt will get further. */
export class OutOfTime extends Error {
  /** As the state machine knows it. */
  static readonly NAME = "OutOfTime";
  override readonly name = OutOfTime.NAME;
}

/** Aborts once this share of the time until the deadline has passed. */
export function timeShare(deadline: number, share: number): AbortSignal {
  if (!Number.isFinite(deadline)) return new AbortController().signal;
  return AbortSignal.timeout(Math.max(0, Math.floor((deadline - Date.now()) * share)));
}

/** For `catch`: when the signal is why counting failed, throws what that means. */
export function explainTimeout(counter: Counter, signal: AbortSignal) {
  return (error: unknown): never => {
    throw signal.aborted ? whyTimeRanOut(counter, error) : error;
  };
}

function whyTimeRanOut({ nodesSaved, lastFile }: Counter, error: unknown): unknown {
  if (nodesSaved > 0) return new OutOfTime();
  if (!lastFile || lastFile.size < LARGE_FILE_BYTES) return error;
  const message =
    "this file cannot be counted in the time that one invocation has. Split it into several files.";
  return new BayesError("limit_exceeded", message, { file: lastFile.name });
}
