import type { Settings } from "../../lib/settings.ts";
import type { ColumnReport } from "../../lib/train/report.ts";
import { Card } from "../ui/card.tsx";
import { Field, Select } from "../ui/field.tsx";
import { useLongList } from "../ui/long-list.tsx";
import { KINDS } from "./choices.ts";
import { entryOf, withEntry } from "./edit.ts";

interface Props {
  columns: ColumnReport[];
  stored: Settings;
  settings: Settings;
  onChange(settings: Settings): void;
}

export function ColumnKinds({ columns, stored, settings, onChange }: Props) {
  const found = new Map(columns.map(({ name, kind }) => [name, kind === "ignored" ? "left out" : kind]));
  // A name that no file has must be listed too, or it could not be taken back.
  const names = [...new Set([...found.keys(), ...Object.keys(stored.columns ?? {})])];
  const { shown, search, more } = useLongList(names, 12, "columns", (name) => name);
  const set = (name: string, kind: string) =>
    onChange({
      ...settings,
      columns: withEntry(settings.columns, name, (kind || undefined) as keyof typeof KINDS),
    });
  const automatic = (name: string) =>
    entryOf(stored.columns, name) ? "Automatic" : `Automatic (${found.get(name)})`;

  if (names.length === 0) return null;
  return (
    <Card
      title="Columns"
      about="Leave out any column that you will not know when you ask for a prediction."
      tools={search}
    >
      <div class="fields">
        {shown.map((name) => (
          <Field key={name} label={name}>
            {(control) => (
              <Select
                {...control}
                options={[["", automatic(name)], ...Object.entries(KINDS)]}
                value={entryOf(settings.columns, name) ?? ""}
                onValue={(kind) => set(name, kind)}
              />
            )}
          </Field>
        ))}
      </div>
      {more}
    </Card>
  );
}
