import { useEffect, useState } from "preact/hooks";
import type { ModelApi } from "../api.ts";
import { fileSize } from "../format.ts";

/** Browsers hand over a dropped folder as a file that cannot be read. */
export async function checkReadable(files: File[]): Promise<void> {
  for (const file of files) {
    const first = await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => undefined);
    if (first?.byteLength) continue;
    throw new Error(
      `${file.name} is empty, or is a folder. Choose a file with rows in it; "bayes upload" takes folders.`,
    );
  }
}

export function useUpload() {
  const [sending, setSending] = useState<{ file: File; bytes: number }>();

  useEffect(() => {
    if (!sending) return;
    const askFirst = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", askFirst);
    return () => removeEventListener("beforeunload", askFirst);
  }, [sending !== undefined]);

  async function upload(api: ModelApi, files: File[]): Promise<void> {
    try {
      for (const file of files) {
        setSending({ file, bytes: 0 });
        await api.upload(file, (bytes) => setSending({ file, bytes }));
      }
    } finally {
      setSending(undefined);
    }
  }

  const progress = sending && (
    <label class="field">
      <small>
        Uploading {sending.file.name}: {fileSize(sending.bytes)} of {fileSize(sending.file.size)}
      </small>
      <progress value={sending.bytes} max={sending.file.size} />
    </label>
  );
  return { upload, progress };
}
