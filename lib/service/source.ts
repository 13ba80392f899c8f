import type { Source } from "../formats/read.ts";
import type { ObjectInfo, Store } from "../store/store.ts";

/**
 * Lends `use` the listed content of an object. If the store fails, that failure is what is thrown, whatever
 * a reader made of it: a cut connection must be retried, and not be taken for a damaged file.
 */
export async function withSource<Result>(
  store: Store,
  { key, name, size, etag }: ObjectInfo & { name: string },
  use: (source: Source) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const faults: unknown[] = [];
  async function* open() {
    const chunks = store.stream(key, { ifMatch: etag, signal })[Symbol.asyncIterator]();
    let received = 0;
    try {
      for (;;) {
        let next: IteratorResult<Uint8Array>;
        try {
          signal?.throwIfAborted();
          next = await chunks.next();
          if (next.done && received !== size) throw new Error("The object's body ended early.");
        } catch (error) {
          faults.push(error);
          throw error;
        }
        if (next.done) return;
        received += next.value.length;
        yield next.value;
      }
    } finally {
      await chunks.return?.();
    }
  }
  try {
    const result = await use({ name, size, open });
    if (faults.length === 0) return result;
  } catch (error) {
    if (faults.length === 0) throw error;
  }
  throw faults[0];
}
