import { useState } from "preact/hooks";
import type { Prediction } from "../../lib/classify/prediction.ts";
import type { Report } from "../../lib/train/report.ts";
import type { Row } from "../api.ts";
import { useModel } from "../model/model.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { plainOptions, Select } from "../ui/field.tsx";
import { Name } from "../ui/marks.tsx";

/** The same row has the same id, so that a second opinion replaces the first. */
async function idOf(row: Row): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(row)));
  return `console-${new DataView(digest).getBigUint64(0).toString(16)}`;
}

export function Feedback({ report, row, prediction }: { report: Report; row: Row; prediction: Prediction }) {
  const { api, refresh } = useModel();
  const [choice, setChoice] = useState("");
  const [saved, setSaved] = useState<string>();
  const others = report.classes.map(({ label }) => label).filter((label) => label !== prediction.label);
  const correct = others.includes(choice) ? choice : (prediction.explanation?.versus ?? others[0]);

  async function teach(label?: string) {
    const id = await idOf(row);
    await (label === undefined
      ? api.deleteExample(id)
      : api.addExample(id, { ...row, [report.label]: label }));
    setSaved(label);
    refresh();
  }

  return (
    <section class="stack tight foot" aria-label="Correct the answer">
      <div>
        <h3>Know better?</h3>
        <small role="status">
          {saved === undefined ? (
            "Give the right answer, and this case joins what the model learns from."
          ) : (
            <>
              Saved as an example of <Name>{saved}</Name>. It may take several to change an answer.
            </>
          )}
        </small>
      </div>
      <div class="row">
        {saved === undefined && (
          <div class="row picker">
            <span aria-hidden="true">It should be</span>
            <Select
              aria-label="It should be"
              options={plainOptions(others)}
              value={correct}
              onValue={setChoice}
            />
          </div>
        )}
        <ActionButton key="teach" action={() => teach(saved === undefined ? correct : undefined)}>
          {saved === undefined ? "Save correction" : "Undo"}
        </ActionButton>
      </div>
    </section>
  );
}
