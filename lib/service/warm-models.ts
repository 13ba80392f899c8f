import { LRUCache } from "lru-cache";
import { type Classifier, loadClassifier } from "../classify/classifier.ts";
import { BayesError, quote } from "../errors.ts";
import type { StoreReader } from "../store/store.ts";
import { type ModelState, requireVersion, type StoredVersion } from "./state.ts";
import { readPart, withState } from "./stored-versions.ts";

export interface Served {
  version: string;
  classifier: Classifier;
}

export interface WarmOptions {
  /** How long a model's state is trusted. */
  recheckMs?: number;
  /** How long a request waits for the store when it could answer with the version at hand. */
  patienceMs?: number;
  /** The memory that classifiers may hold; the least recently used go first. */
  maxBytes?: number;
  /** Hears of a check that failed while an older version was served. */
  onFault?: (error: unknown) => unknown;
}

interface Choice {
  version: string;
  askedAt: number;
  checkAt: number;
}

const REMEMBERED_CHOICES = 5_000;
/** Under API Gateway's 30 s, so that the caller gets our error. */
const LOAD_TIMEOUT_MS = 20_000;

/** The version that a request gets: the one it names, or else the live one. */
export function chooseVersion(state: ModelState, model: string, version?: string): StoredVersion {
  if (state.live !== undefined) return requireVersion(state, model, version ?? state.live);
  throw new BayesError(
    "model_not_found",
    `Model ${quote(model)} has no live version. GET /models/${model} says why; to train it, put a labelled file in datasets/${model}/.`,
  );
}

/** The classifiers that a warm function holds. Lambda runs nothing between requests, so requests do the checking. */
export class WarmModels {
  readonly #store: StoreReader;
  readonly #options: Required<WarmOptions>;
  /** Which version answers for a model, or for a model and a named version, and when to ask again. */
  readonly #choices = new LRUCache<string, Choice>({ max: REMEMBERED_CHOICES });
  /** By version alone, since a version is the hash of its artifact. */
  readonly #classifiers: LRUCache<string, Served>;
  readonly #loading = new Map<string, Promise<Served>>();

  constructor(store: StoreReader, options: WarmOptions = {}) {
    const { recheckMs = 2_000, patienceMs = 1_000, maxBytes = 512 * 2 ** 20, onFault = () => {} } = options;
    this.#store = store;
    this.#options = { recheckMs, patienceMs, maxBytes, onFault };
    this.#classifiers = new LRUCache({
      maxSize: maxBytes,
      // A model larger than the bound is held alone, rather than loaded for every request.
      sizeCalculation: ({ classifier }) => Math.min(maxBytes, Math.ceil(classifier.byteSize) + 1),
    });
  }

  /** Not a promise on the warm path. */
  get(model: string, version?: string): Served | Promise<Served> {
    const key = version === undefined ? model : `${model}/${version}`;
    const choice = this.#choices.get(key);
    const atHand = choice && this.#classifiers.get(choice.version);
    if (atHand && Date.now() < choice.checkAt) return atHand;
    const refreshing = this.#refresh(key, model, version);
    return atHand ? this.#awaitOrKeep(refreshing, choice, atHand) : refreshing;
  }

  async #awaitOrKeep(refreshing: Promise<Served>, choice: Choice, atHand: Served): Promise<Served> {
    const { recheckMs, patienceMs, onFault } = this.#options;
    // Other requests go on with the version at hand while this one checks.
    choice.checkAt = Date.now() + recheckMs;
    let timer: NodeJS.Timeout | undefined;
    const tooSlow = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new DOMException("The store is slow.", "TimeoutError")), patienceMs);
    });
    try {
      // A download that loses the race goes on, and the next check takes it up.
      return await Promise.race([refreshing, tooSlow]);
    } catch (error) {
      if (isNotFound(error)) throw error;
      choice.checkAt = Date.now() + recheckMs;
      await onFault(error);
      return atHand;
    } finally {
      clearTimeout(timer);
    }
  }

  async #refresh(key: string, model: string, version: string | undefined): Promise<Served> {
    const askedAt = Date.now();
    // A slow check must not undo a later one.
    const isNewest = () => askedAt >= (this.#choices.peek(key)?.askedAt ?? 0);
    try {
      const load = async (state: ModelState) => this.#load(model, chooseVersion(state, model, version));
      const served = await withState(this.#store, model, load, AbortSignal.timeout(LOAD_TIMEOUT_MS));
      const checkAt = askedAt + this.#options.recheckMs;
      if (isNewest()) this.#choices.set(key, { version: served.version, askedAt, checkAt });
      return served;
    } catch (error) {
      if (isNotFound(error) && isNewest()) this.#choices.delete(key);
      throw error;
    }
  }

  #load(model: string, stored: StoredVersion): Served | Promise<Served> {
    const { version } = stored;
    const found = this.#classifiers.get(version) ?? this.#loading.get(version);
    if (found) return found;
    const loading = readPart(this.#store, model, stored, "model", AbortSignal.timeout(LOAD_TIMEOUT_MS))
      .then((artifact) => {
        const served = { version, classifier: loadClassifier(artifact) };
        this.#classifiers.set(version, served);
        return served;
      })
      .finally(() => this.#loading.delete(version));
    this.#loading.set(version, loading);
    return loading;
  }
}

function isNotFound(error: unknown): boolean {
  return (
    error instanceof BayesError && (error.code === "model_not_found" || error.code === "version_not_found")
  );
}
