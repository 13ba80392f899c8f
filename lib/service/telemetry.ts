import type { BayesError } from "../errors.ts";
import type { RunResult } from "./services.ts";

export interface ScoreResult {
  model: string;
  file: string;
  version?: string;
  error?: BayesError;
}

/** What the handlers tell of their work. Messages of errors may quote users' cells, so they are not for logs. */
export interface Telemetry {
  run?(model: string, result: RunResult, milliseconds: number): void;
  scored?(result: ScoreResult, milliseconds: number): void;
  /** A passing fault or a bug. */
  fault?(where: string, error: unknown): unknown;
}
