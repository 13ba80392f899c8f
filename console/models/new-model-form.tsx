import { useEffect, useRef, useState } from "preact/hooks";
import type { Settings } from "../../lib/settings.ts";
import { listModels, modelApi } from "../api.ts";
import { fileSize } from "../format.ts";
import { linkTo } from "../route.ts";
import { ENCODINGS } from "../settings/choices.ts";
import { Card } from "../ui/card.tsx";
import { Field, Select, TextInput } from "../ui/field.tsx";
import { InlineError, Loaded } from "../ui/notice.tsx";
import { useAction } from "../ui/use-action.ts";
import { useResource } from "../ui/use-resource.ts";
import { LabelPicker } from "../upload/label-picker.tsx";
import { previewOf } from "../upload/preview.ts";
import { useUpload } from "../upload/use-upload.tsx";

function nameFor(file: string): string {
  const plain = file.split(".")[0].normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (plain.match(/[a-z0-9]+/g) ?? ["model"]).join("-").slice(0, 63);
}

export function NewModelForm({ files, onCancel }: { files: File[]; onCancel(): void }) {
  const [name, setName] = useState(nameFor(files[0].name));
  const [encoding, setEncoding] = useState("");
  const [choice, setChoice] = useState<Settings>({});
  const preview = useResource(() => previewOf(files[0], encoding), [encoding]);
  const { upload, progress } = useUpload();
  const { busy, error, run } = useAction();
  const claimed = useRef<string | undefined>(undefined);
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.focus({ preventScroll: true }), []);

  async function create() {
    // After a broken upload the model exists, and is ours to try again.
    if (claimed.current !== name && (await listModels()).some(({ model }) => model === name)) {
      throw new Error(
        `There is already a model named "${name}". Choose another name, or add the file on that model's Files page.`,
      );
    }
    const api = modelApi(name);
    // Settings go first, so that no version is ever trained on a guessed label.
    await api.putSettings({ ...choice, encoding: encoding || undefined });
    claimed.current = name;
    await upload(api, files);
    if (form.current) location.hash = linkTo(name);
  }

  return (
    <form
      ref={form}
      class="stack"
      tabIndex={-1}
      aria-label="New model"
      onSubmit={(event) => {
        event.preventDefault();
        run(create);
      }}
    >
      <Card
        title="What should it predict?"
        about={files.map((file) => `${file.name} (${fileSize(file.size)})`).join(", ")}
        tools={
          <button type="button" class="button small" onClick={onCancel}>
            Choose another file
          </button>
        }
      >
        <Loaded resource={preview} what="a preview">
          {({ rows, isUtf8, accented }) => (
            <>
              {!isUtf8 && (
                <Field
                  label="Text encoding"
                  hint={`This file is not UTF-8. Choose the one that makes this look right: ${accented}`}
                >
                  {(control) => (
                    <Select
                      {...control}
                      required
                      options={[["", "Choose…"], ...ENCODINGS]}
                      value={encoding}
                      onValue={setEncoding}
                    />
                  )}
                </Field>
              )}
              {rows.length > 0 ? (
                <LabelPicker rows={rows} onChoice={setChoice} />
              ) : (
                <Field
                  label="Column to predict"
                  hint="There is no preview of this file. Leave this empty to have it guessed; you can pick from the columns afterwards."
                >
                  {(control) => (
                    <TextInput
                      {...control}
                      value={choice.label ?? ""}
                      onValue={(label) => setChoice({ label: label || undefined })}
                    />
                  )}
                </Field>
              )}
            </>
          )}
        </Loaded>
      </Card>
      <div class="card">
        <div class="row spread">
          <Field label="Model name" hint="Part of its address. Use a-z, 0-9, - and _.">
            {(control) => <TextInput {...control} required value={name} onValue={setName} />}
          </Field>
          <button type="submit" class="button primary large" aria-disabled={busy}>
            Upload and train
          </button>
        </div>
        {progress}
        <InlineError error={error} />
      </div>
    </form>
  );
}
