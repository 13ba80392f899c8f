import type { StoreReader } from "../store/store.ts";
import { type VersionPart, versionKey } from "./keys.ts";
import { type ModelState, readState, type StoredVersion } from "./state.ts";

/** The state named a version whose files are gone: it was evicted since, and a newer state will say so. */
class VersionGone extends Error {
  override readonly name = "VersionGone";
}

const READ_ATTEMPTS = 3;
const decoder = new TextDecoder();

export async function readPart(
  store: StoreReader,
  model: string,
  stored: StoredVersion,
  part: VersionPart,
  signal?: AbortSignal,
): Promise<string> {
  const object = await store.get(versionKey(model, stored, part), { signal });
  if (!object) throw new VersionGone();
  return decoder.decode(object.bytes);
}

/** Runs `read` on the current state, and again on a newer one if a version is evicted under it. */
export async function withState<Result>(
  store: StoreReader,
  model: string,
  read: (state: ModelState) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await read(await readState(store, model, signal));
    } catch (error) {
      if (!(error instanceof VersionGone) || attempt === READ_ATTEMPTS) throw error;
    }
  }
}
