import type { Settings } from "../../lib/settings.ts";

/** Column and class names are the user's, and may be "constructor" or "__proto__". */
export function entryOf<Value>(record: Record<string, Value> | undefined, name: string): Value | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

/** Sets an entry, or removes it. A record that is left empty is no setting at all. */
export function withEntry<Value>(
  record: Record<string, Value> | undefined,
  name: string,
  value?: NoInfer<Value>,
) {
  const entries = Object.entries(record ?? {}).filter(([key]) => key !== name);
  if (value !== undefined) entries.push([name, value]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Drops what cannot stand beside a new label: its kind as a column, and figures for the old label's classes. */
export function fittedToLabel(settings: Settings, oldLabel: string | null | undefined): Settings {
  const { label, columns, priors } = settings;
  if (label === undefined || !oldLabel || label.toLowerCase() === oldLabel.toLowerCase()) return settings;
  return {
    ...settings,
    columns: withEntry(columns, label),
    thresholds: undefined,
    priors: typeof priors === "string" ? priors : undefined,
  };
}
