import { useModel } from "../model/model.ts";
import { confirmed } from "../ui/confirm.tsx";
import { InlineError } from "../ui/notice.tsx";
import { toast } from "../ui/toast.tsx";
import { useAction } from "../ui/use-action.ts";
import { DropZone } from "../upload/drop-zone.tsx";
import { checkReadable, useUpload } from "../upload/use-upload.tsx";

export function AddFiles() {
  const { api, refresh } = useModel();
  const { upload, progress } = useUpload();
  const { error, run } = useAction();

  async function add(files: File[]) {
    await checkReadable(files);
    const stored = new Set((await api.files()).map(({ name }) => name));
    const clashes = files.map(({ name }) => name).filter((name) => stored.has(name));
    const question = {
      title: `Replace ${clashes.join(", ")}?`,
      text: "The model already has a file of that name. To keep both, rename the new one first.",
      verb: "Replace",
    };
    if (clashes.length > 0 && !(await confirmed(question))) return;
    await upload(api, files).finally(refresh);
    toast("Uploaded. Training starts by itself.");
  }

  return (
    <>
      {progress || (
        <DropZone title="Drop a file to add its rows" onFiles={(files) => run(() => add(files))} />
      )}
      <InlineError error={error} />
    </>
  );
}
