import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Settings } from "../../lib/settings.ts";
import { clip } from "../format.ts";
import { numberedColumns, USUAL_LABEL } from "../settings/choices.ts";
import { Field, type Option, Select } from "../ui/field.tsx";
import { likelyLabels, startsWithData, valuesOf } from "./preview.ts";
import { PreviewTable } from "./preview-table.tsx";

const GUESS = "-1";

interface Props {
  rows: string[][];
  onChoice(settings: Pick<Settings, "label" | "header">): void;
}

/** Chooses the label over a preview, and names the columns when the file does not. */
export function LabelPicker({ rows, onChoice }: Props) {
  const numbered = () => numberedColumns(rows[0].length);
  const [header, setHeader] = useState(() => (startsWithData(rows) ? numbered() : undefined));
  const names = header ?? rows[0];
  const body = useMemo(() => (header ? rows : rows.slice(1)), [rows, header !== undefined]);
  const likely = useMemo(() => likelyLabels(body, names.length).filter((column) => names[column]), [body]);
  const [choice, setChoice] = useState(() => {
    const usual = names.findIndex((name) => USUAL_LABEL.test(name));
    if (usual >= 0) return String(usual);
    return likely.length === 1 ? String(likely[0]) : "";
  });
  const chosen = Number(choice || GUESS);
  useLayoutEffect(() => onChoice({ label: names[chosen], header }), [names, chosen]);

  const options: Option[] = [
    ["", "Choose a column…"],
    ...names.flatMap((name, column): Option[] => (name ? [[String(column), name]] : [])),
    [GUESS, "Not listed: let training guess"],
  ];
  return (
    <>
      <div class="fields">
        <Field label="Column to predict">
          {(control) => <Select {...control} required options={options} value={choice} onValue={setChoice} />}
        </Field>
      </div>
      {likely.length > 0 && (
        <fieldset class="choices">
          <legend>These look like answers</legend>
          {likely.map((column) => (
            <button
              key={column}
              type="button"
              aria-pressed={column === chosen}
              onClick={() => setChoice(String(column))}
            >
              <strong>{clip(names[column], 24)}</strong>{" "}
              <small>{clip(valuesOf(body, column).slice(0, 12).join(", "), 24)}</small>
            </button>
          ))}
        </fieldset>
      )}
      <PreviewTable
        names={names}
        rows={body}
        chosen={chosen}
        onName={header && ((column, name) => setHeader(header.with(column, name)))}
      />
      <label class="check">
        <input
          type="checkbox"
          checked={!header}
          onChange={() => setHeader(header ? undefined : numbered())}
        />
        The file's first row holds the column names
      </label>
    </>
  );
}
