import { vi } from "vitest";
import { PreconditionFailed } from "../../lib/store/store.ts";
import { MemoryStore } from "../service/memory-store.ts";
import { seeded } from "../service/rows.ts";

const FAULTS = {
  any: ["503", "lost reply", "crash before", "crash after", "pause"],
  conditional: ["409", "412 from own write", "pause"],
  stream: ["stalled body", "cut body", "short body"],
};
export const FAULT_NAMES = [...new Set(Object.values(FAULTS).flat())];

/** A process. Its calls to the store and the queue happen one at a time, when the world chooses. */
interface Actor {
  kind: string;
  dead: boolean;
  pausedUntil: number;
  onCrash?: () => void;
}

/** A bucket, a queue and a clock, shared by actors whose calls a seed interleaves and spoils. */
export class World {
  store = new MemoryStore();
  messages: { body: string; due: number; receives: number }[] = [];
  calls: { actor: Actor; kind: string; perform: () => Promise<unknown>; resolve; reject }[] = [];
  actors = new Set<Actor>();
  /** What has happened, by name. */
  seen = new Set<string>();
  faultRate = 0;
  /** Overrides the choice of a call's fault. */
  chooseFault?: (call) => string | undefined;
  /** Changes what a call asks of the store, as a bug in the product would. */
  plantedBug?: (method: string, args: unknown[]) => unknown[];
  failure: unknown;
  random: () => number;

  constructor(seed: number) {
    this.random = seeded(seed);
  }

  chance = (probability: number) => this.random() < probability;
  pick = (items) => items[Math.floor(this.random() * items.length)];

  enqueue(body: string, delayMs = 0, receives = 0) {
    this.messages.push({ body, due: Date.now() + delayMs, receives });
  }

  /** Starts `work` with its own view of the store and the queue. A throw from it fails the schedule. */
  spawn(kind: string, work, onCrash?) {
    const actor = { kind, dead: false, pausedUntil: 0, onCrash };
    this.actors.add(actor);
    work(this.servicesOf(actor))
      .catch((error) => {
        this.failure ??= error;
      })
      .finally(() => this.actors.delete(actor));
  }

  running(kind: string) {
    return [...this.actors].filter((actor) => actor.kind === kind).length;
  }

  servicesOf(actor: Actor) {
    const call = (kind, perform) =>
      new Promise(
        (resolve, reject) => actor.dead || this.calls.push({ actor, kind, perform, resolve, reject }),
      );
    const direct = (method, args) => this.store[method](...(this.plantedBug?.(method, args) ?? args));
    const store = {
      async *stream(...args) {
        const { bytes, fault } = await call("stream", async () => ({
          bytes: Buffer.concat(await Array.fromAsync(direct("stream", args))),
        }));
        yield bytes.subarray(0, bytes.length >> 1);
        // The file may be replaced here; as in S3, the rest is still the old content's.
        await call("body", async () => {});
        if (fault === "short body") return;
        if (fault) throw new Error(`ECONNRESET: ${fault}`);
        yield bytes.subarray(bytes.length >> 1);
      },
    };
    for (const method of ["get", "put", "delete", "list", "folders"]) {
      store[method] = (...args) =>
        call(method === "put" && args[2] ? "conditional" : method, () => direct(method, args));
    }
    const send = (body, { delaySeconds = 0 } = {}) =>
      call("send", async () => this.enqueue(body, 1000 * delaySeconds));
    return { store, queue: { send } };
  }

  /** Lets one waiting call happen, or else time pass. */
  async step() {
    const ready = this.calls.filter(({ actor }) => actor.pausedUntil <= Date.now());
    if (ready.length > 0) await this.#perform(this.pick(ready));
    vi.advanceTimersByTime(ready.length > 0 ? 1 + Math.floor(40 * this.random()) : 3000);
    // Every actor runs on to its next call.
    await new Promise(setImmediate);
    if (this.failure) throw this.failure;
  }

  async #perform(call) {
    const { actor, kind } = call;
    const possible = FAULTS[kind] && this.chance(0.6) ? FAULTS[kind] : FAULTS.any;
    const likelihood = this.faultRate * (FAULTS[kind] ? 3 : 1);
    const fault = this.chooseFault?.(call) ?? (this.chance(likelihood) ? this.pick(possible) : undefined);
    if (fault) this.seen.add(fault);
    // Long enough to outlast a lease.
    if (fault === "pause" || fault === "stalled body")
      actor.pausedUntil = Date.now() + 20_000 + 40_000 * this.random();
    if (fault === "pause") return;

    this.calls.splice(this.calls.indexOf(call), 1);
    if (fault === "503") return call.reject(new Error("503 SlowDown"));
    if (fault === "409") return call.reject(new PreconditionFailed());
    if (fault === "crash before") return this.#crash(actor);
    const [outcome] = await Promise.allSettled([call.perform()]);
    if (fault === "crash after") this.#crash(actor);
    else if (fault === "lost reply") call.reject(new Error("ECONNRESET"));
    else if (outcome.status === "rejected") call.reject(outcome.reason);
    else if (fault === "412 from own write") call.reject(new PreconditionFailed());
    else call.resolve(kind === "stream" ? { ...outcome.value, fault } : outcome.value);
  }

  #crash(actor: Actor) {
    actor.dead = true;
    this.calls = this.calls.filter((call) => call.actor !== actor);
    this.actors.delete(actor);
    actor.onCrash?.();
  }
}
