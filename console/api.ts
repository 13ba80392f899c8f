import type {
  FileList,
  Live,
  ModelList,
  ModelStatus,
  Predictions,
  Upload,
  VersionDetail,
  VersionList,
} from "../functions/schemas.ts";
import type { ErrorCode } from "../lib/errors.ts";
import type { Settings } from "../lib/settings.ts";

export type Row = Record<string, string | number>;
export type StoredFile = FileList["files"][number];

export class ApiError extends Error {
  readonly code?: ErrorCode;

  constructor(message: string, code?: ErrorCode) {
    super(message);
    this.code = code;
  }
}

const unreachable = () =>
  new ApiError("The server does not answer. Check that bayes serve is still running.");

const refusal = (status: number, body?: { error?: { message: string; code: ErrorCode } }) =>
  new ApiError(body?.error?.message ?? `The server answered ${status}. Try again.`, body?.error?.code);

async function call<Reply>(method: string, path: string, body?: object): Promise<Reply> {
  const headers = { "content-type": "application/json" };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw unreachable();
  });
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => undefined));
  return response.json();
}

/** `fetch` cannot tell how much has been sent. */
function postForm({ url, fields }: Upload, file: File, onProgress: (bytes: number) => void): Promise<void> {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  form.append("file", file);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.responseType = "json";
    request.upload.onprogress = ({ loaded }) => onProgress(Math.min(loaded, file.size));
    request.onload = () =>
      request.status < 300 ? resolve() : reject(refusal(request.status, request.response));
    request.onerror = () =>
      reject(
        new ApiError(`${file.name} was not sent. Check that bayes serve is running, and choose it again.`),
      );
    request.open("POST", url);
    request.send(form);
  });
}

export const listModels = async () => (await call<ModelList>("GET", "/models")).models;

export type ModelApi = ReturnType<typeof modelApi>;

export function modelApi(model: string) {
  const base = `/models/${encodeURIComponent(model)}`;
  return {
    predictUrl: `${location.origin}${base}/predict`,
    status: () => call<ModelStatus>("GET", base),
    train: () => call("POST", `${base}/train`),
    predict: async (row: Row, version: string) =>
      (await call<Predictions>("POST", `${base}/predict`, { instances: [row], explain: true, version }))
        .predictions[0],

    versions: async () => (await call<VersionList>("GET", `${base}/versions`)).versions,
    version: (version: string) => call<VersionDetail>("GET", `${base}/versions/${version}`),
    deleteVersion: (version: string) => call("DELETE", `${base}/versions/${version}`),
    setLive: (version: string) => call<Live>("PUT", `${base}/live`, { version }),

    addExample: (id: string, row: Row) => call("POST", `${base}/examples`, { examples: [{ id, row }] }),
    deleteExample: (id: string) => call("DELETE", `${base}/examples/${id}`),

    settings: () => call<Settings>("GET", `${base}/settings`),
    putSettings: (settings: Settings) => call<Settings>("PUT", `${base}/settings`, settings),

    deleteFile: (name: string) => call("DELETE", `${base}/files?name=${encodeURIComponent(name)}`),
    async files(): Promise<StoredFile[]> {
      const files: StoredFile[] = [];
      for (let after: string | undefined = ""; after !== undefined; ) {
        const page: FileList = await call("GET", `${base}/files?after=${encodeURIComponent(after)}`);
        files.push(...page.files);
        after = page.next;
      }
      return files;
    },
    async upload(file: File, onProgress: (bytes: number) => void): Promise<void> {
      const form = await call<Upload>("POST", `${base}/uploads`, { name: file.name, size: file.size });
      await postForm(form, file, onProgress);
    },
  };
}
