import pMap from "p-map";
import { BayesError, quote } from "../errors.ts";
import type { Queue, Store } from "../store/store.ts";
import { exampleChecker } from "./example-check.ts";
import { EXAMPLE_SUFFIX, EXAMPLES_FOLDER } from "./folder.ts";
import { datasetPrefix } from "./keys.ts";
import { requestRun } from "./messages.ts";
import { digest } from "./version.ts";

/** An id must survive being part of a URL's path. */
export const EXAMPLE_ID = /^(?!\.+$)[\w.:@=~-]{1,128}$/;

const CONCURRENT_WRITES = 48;

export interface Example {
  id: string | number;
  row: Record<string, unknown>;
}

/** The example's file in the model's folder. Some disks ignore case or refuse punctuation, so those ids are hashed. */
function exampleName(id: string): string {
  if (!EXAMPLE_ID.test(id)) {
    const message = `${quote(id)} is not an example id. Use up to 128 letters, digits and any of _ . : @ = ~ -`;
    throw new BayesError("invalid_request", message);
  }
  const plain = id.toLowerCase().replace(/[^a-z0-9_-]/g, "_");
  return EXAMPLES_FOLDER + (plain === id ? id : `${plain}.${digest(id, 16)}`) + EXAMPLE_SUFFIX;
}

/** Checks every example before it stores any. When it returns, all are durable; of two with one id the last wins. */
export async function addExamples(
  store: Store,
  queue: Queue,
  model: string,
  examples: Example[],
): Promise<number> {
  const toLine = await exampleChecker(store, model, examples[0].row);
  const files = new Map<string, string>();
  for (const [index, { id, row }] of examples.entries()) {
    try {
      const name = exampleName(String(id));
      files.set(name, await toLine(name, row));
    } catch (error) {
      if (!(error instanceof BayesError)) throw error;
      const code = error.code === "invalid_file" ? "invalid_request" : error.code;
      throw BayesError.from({
        code,
        message: `examples[${index}]: ${error.message}`,
        column: error.place.column,
      });
    }
  }
  await pMap(files, ([name, line]) => store.put(datasetPrefix(model) + name, line), {
    concurrency: CONCURRENT_WRITES,
  });
  await requestRun(queue, model);
  return files.size;
}

export async function deleteExample(store: Store, queue: Queue, model: string, id: string): Promise<void> {
  await store.delete([datasetPrefix(model) + exampleName(id)]);
  await requestRun(queue, model);
}
