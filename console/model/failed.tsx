import { useState } from "preact/hooks";
import type { Problem } from "../../lib/errors.ts";
import type { Settings } from "../../lib/settings.ts";
import { DeleteFile } from "../files/delete-file.tsx";
import { linkTo } from "../route.ts";
import { fittedToLabel } from "../settings/edit.ts";
import { SettingField } from "../settings/setting-field.tsx";
import { InlineError, Notice } from "../ui/notice.tsx";
import { useAction } from "../ui/use-action.ts";
import { useResource } from "../ui/use-resource.ts";
import { type CuringSetting, columnsOfferedIn, headerOfferedIn, settingsNamedIn } from "./cures.ts";
import { useModel } from "./model.ts";

const MOST_OFFERED = 24;

interface CureProps {
  stored: Settings;
  names: CuringSetting[];
  problem: Problem;
}

function Cure({ stored, names, problem }: CureProps) {
  const { status, changeSettings } = useModel();
  // The setting names the columns of every file, so stand-ins would rename those of a working model.
  const header = stored.header ?? (status.report ? undefined : headerOfferedIn(problem));
  const [draft, setDraft] = useState<Settings>({ ...stored, header });
  const offered = names.includes("header")
    ? (draft.header ?? []).slice(0, MOST_OFFERED)
    : columnsOfferedIn(problem);
  const { busy, error, run } = useAction();
  const known = status.report ? [status.report.label, ...status.report.columns.map(({ name }) => name)] : [];
  const columns = [...new Set([...offered, ...(draft.header ?? known)])];
  const save = () => {
    if (JSON.stringify(draft) === JSON.stringify(stored)) throw new Error("Change something above first.");
    const cures = Object.fromEntries(names.map((name) => [name, draft[name]]));
    return changeSettings((settings) => fittedToLabel({ ...settings, ...cures }, status.label));
  };
  return (
    <form
      class="card"
      onSubmit={(event) => {
        event.preventDefault();
        run(async () => save());
      }}
    >
      <div class="fields">
        {names.map((name) => (
          <SettingField key={name} name={name} settings={draft} columns={columns} onChange={setDraft} />
        ))}
      </div>
      {names.includes("label") && offered.length > 0 && (
        <fieldset class="choices">
          <legend>Pick the column to predict</legend>
          {[...new Set(offered)].map((label) => (
            <button
              key={label}
              type="button"
              aria-pressed={label === draft.label}
              onClick={() => setDraft({ ...draft, label })}
            >
              <strong>{label}</strong>
            </button>
          ))}
        </fieldset>
      )}
      <InlineError error={error} />
      <div>
        <button type="submit" class="button primary" aria-disabled={busy}>
          Save and train again
        </button>
      </div>
    </form>
  );
}

/** The cause, and the controls that cure it. `brief` leaves them out where the page has them all. */
export function Failed({ problem, brief }: { problem: Problem; brief: boolean }) {
  const { api, status, changes } = useModel();
  const stored = useResource(api.settings, [changes]).data;
  const names = settingsNamedIn(problem);
  return (
    <Notice tone="bad" title="Training stopped, and needs a fix">
      <p>{problem.message}</p>
      {status.version && <p>The live version goes on answering meanwhile.</p>}
      {!brief && stored && names.length > 0 && <Cure stored={stored} names={names} problem={problem} />}
      <div class="row">
        <a class="button small" href={linkTo(status.model, "files")}>
          Upload a corrected file
        </a>
        {!brief && (
          <a class="button small" href={linkTo(status.model, "settings")}>
            All settings
          </a>
        )}
        {problem.file && <DeleteFile name={problem.file} named />}
      </div>
    </Notice>
  );
}
