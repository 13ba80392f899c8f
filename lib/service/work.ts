import { BayesError } from "../errors.ts";
import type { Settings } from "../settings.ts";
import type { Store } from "../store/store.ts";
import { sweepCache } from "./counter.ts";
import { chooseFiles, type Dataset, type Folder, readSettings } from "./folder.ts";
import { VERSION_PARTS, versionKey } from "./keys.ts";
import { SERVICE_LIMITS, tooLargeToTrain } from "./limits.ts";
import { buildTree, leafOf, nodesOf, type TreeNode } from "./merge-tree.ts";
import { findVersion, type ModelState } from "./state.ts";
import { readPart } from "./stored-versions.ts";
import { sweepVersions } from "./versions.ts";

export interface Work {
  dataset: Dataset;
  /** Undefined when there is no file to read. */
  tree?: TreeNode;
  /** The keys of the tree's nodes that are in the cache. */
  cached: Set<string>;
}

/** Decides what to count. Whatever becomes of the run, the cache has by then forgotten every file that is gone. */
export async function planWork(store: Store, model: string, folder: Folder): Promise<Work> {
  const settings = await readSettings(store, folder).catch(async (error) => {
    if (error instanceof BayesError) await sweepCache(store, model, folder.files.map(leafOf));
    throw error;
  });
  const work = await sweepFor(store, model, folder, settings);
  const { dataset, tree } = work;

  const tooLarge = dataset.files.find(({ size }) => size > SERVICE_LIMITS.trainingFileBytes);
  if (tooLarge) throw tooLargeToTrain(tooLarge.name, tooLarge.size);
  if (!tree && dataset.unread.length > 0) {
    const [{ name, reason }] = dataset.unread;
    throw new BayesError("no_data", `neither this file nor any other in the folder is read. ${reason}`, {
      file: name,
    });
  }
  return work;
}

async function sweepFor(store: Store, model: string, folder: Folder, settings: Settings): Promise<Work> {
  const dataset = { settings, ...chooseFiles(folder.files, settings) };
  const tree = dataset.files.length > 0 ? buildTree(dataset.files) : undefined;
  return { dataset, tree, cached: await sweepCache(store, model, tree ? nodesOf(tree) : [], settings) };
}

/**
 * For a model that is up to date, and without reading its files: removes what a run may have left when it died.
 * False when somebody has deleted part of the built version, which must then be built again.
 */
export async function tidy(store: Store, model: string, state: ModelState, folder: Folder): Promise<boolean> {
  const listed = await sweepVersions(store, model);
  if (state.built?.error) return true;
  const built = findVersion(state, state.built?.version);
  if (built && !VERSION_PARTS.every((part) => listed.includes(versionKey(model, built, part)))) return false;
  await sweepFor(
    store,
    model,
    folder,
    built ? JSON.parse(await readPart(store, model, built, "settings")) : {},
  );
  return true;
}
