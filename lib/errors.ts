/** Stable codes: callers may branch on them. */
export type ErrorCode =
  | "invalid_request"
  | "invalid_settings"
  | "invalid_file"
  | "invalid_label"
  | "invalid_artifact"
  | "no_data"
  | "no_known_columns"
  | "limit_exceeded"
  | "model_not_found"
  | "version_not_found"
  | "not_found"
  | "conflict"
  | "unavailable";

export interface Place {
  file?: string;
  line?: number;
  column?: string;
}

/** An error as it is stored and sent. The message already starts with the place. */
export interface Problem extends Place {
  code: ErrorCode;
  message: string;
}

/** A fault that the user can cure. Anything else that is thrown is a passing fault or a bug. */
export class BayesError extends Error {
  override readonly name = "BayesError";
  readonly code: ErrorCode;
  readonly place: Place;

  /** `message` gives the cause and the cure; the place is put in front of it. */
  constructor(code: ErrorCode, message: string, place: Place = {}) {
    const where = [
      place.file,
      place.line === undefined ? undefined : `line ${place.line}`,
      place.column === undefined ? undefined : `column ${quote(place.column)}`,
    ].filter((part) => part !== undefined);
    super(where.length > 0 ? `${where.join(", ")}: ${message}` : message);
    this.code = code;
    this.place = place;
  }

  static from({ code, message, ...place }: Problem): BayesError {
    return Object.assign(new BayesError(code, message, place), { message });
  }

  toJSON(): Problem {
    return { code: this.code, message: this.message, ...this.place };
  }
}

const QUOTED_LENGTH = 60;

/** Users' text inside a message: short, and with control characters escaped. */
export function quote(text: string): string {
  return JSON.stringify(text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text);
}

/** The first `most` items, and how many more there are. */
export function listed(items: readonly string[], most: number): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}
