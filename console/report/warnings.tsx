import type { Settings } from "../../lib/settings.ts";
import type { Warning } from "../../lib/train/report.ts";
import { counted } from "../format.ts";
import { useModel } from "../model/model.ts";
import { linkTo } from "../route.ts";
import { withEntry } from "../settings/edit.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { useLongList } from "../ui/long-list.tsx";
import { Notice } from "../ui/notice.tsx";

function Cure({ code, column }: Warning) {
  const { status, changeSettings } = useModel();
  const change = (text: string, changed: (settings: Settings) => Settings) => (
    <ActionButton
      look="small"
      action={() => changeSettings((settings) => ({ ...settings, ...changed(settings) }))}
    >
      {text}
    </ActionButton>
  );
  if (code === "label_leak" && column) {
    return change("Leave the column out", ({ columns }) => ({
      columns: withEntry(columns, column, "ignore"),
    }));
  }
  if (code === "stray_words" && column) {
    return change("Treat as categories", ({ columns }) => ({
      columns: withEntry(columns, column, "category"),
    }));
  }
  if (code === "repeated_identifiers") return change("Use only the newest file", () => ({ files: "newest" }));
  if (code !== "no_signal" && code !== "precision_unreached") return null;
  return (
    <a class="button small" href={linkTo(status.model, "settings")}>
      Open settings
    </a>
  );
}

/** Those that put the figures in doubt come first. */
const isGrave = ({ code }: Warning) => Number(code === "label_leak" || code === "no_signal");

export function Warnings({ warnings }: { warnings: Warning[] }) {
  const sorted = warnings.toSorted((a, b) => isGrave(b) - isGrave(a));
  const { shown, more } = useLongList(sorted, 3, "warnings", ({ message }) => message);
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warn" title={`${counted(warnings.length, "thing")} to check`}>
      <ul class="warnings">
        {shown.map((warning) => (
          <li key={warning.message}>
            <span>{warning.message}</span>
            <Cure {...warning} />
          </li>
        ))}
      </ul>
      {more}
    </Notice>
  );
}
