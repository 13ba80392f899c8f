import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { createShardHandler } from "../../functions/shard.ts";
import { CAPACITIES } from "../../lib/service/fan-out/shards.ts";
import { packageStack } from "../../scripts/packaged.ts";
import { definitionOf, execute } from "../stack/local-aws.ts";
import { startFauxqs } from "../support/fauxqs.ts";
import { MemoryStore } from "./memory-store.ts";
import { createRig, intercept, sqsEvent, trainAfresh } from "./rig.ts";
import { fruitCsv, fruitRows, seeded, toCsv } from "./rows.ts";

const [stack, aws] = await Promise.all([packageStack({ maxWorkers: "4" }), startFauxqs()]);
afterAll(() => Promise.all([stack.remove(), aws.stop()]));
afterEach(() => vi.useRealTimers());
const definition = definitionOf(stack.template);

const SMALL = { invocation: { bytes: 2 ** 30, files: 100 }, shard: { bytes: 2 ** 30, files: 8 } };
const GAUSSIAN = { "settings.json": '{"variant": "gaussian"}' };
const manyFiles = (count, rows = 5) =>
  Object.fromEntries(Array.from({ length: count }, (_, seed) => [`part-${seed}.csv`, fruitCsv(rows, seed)]));
const FOLDER = { ...manyFiles(110), ...GAUSSIAN };
const failure = (name) => Object.assign(new Error(name), { name });

/** The rig, with the packaged state machine. `around` stands between Step Functions and each invocation. */
function createFanOut({ store = new MemoryStore(), capacities = SMALL } = {}) {
  const executions = [];
  const workflow = {
    start: async (name, input) => void executions.push({ name, input, status: "RUNNING" }),
    isRunning: async (name) => executions.some((one) => one.name === name && one.status === "RUNNING"),
  };
  const outcomes = [];
  const telemetry = { run: (_, result) => outcomes.push(result) };
  const rig = createRig({ store, telemetry, workflow, capacities });
  const handlerOver = (store) => createShardHandler({ store, queue: rig.queue, telemetry, capacities });
  const events = [];
  /** Everything that Step Functions would keep in its history. */
  const history = [];

  /** Delivers the messages that are on the queue now. */
  const deliver = () => rig.train(sqsEvent(rig.messages.splice(0)));

  async function runExecution(around = (event) => handlerOver(store)(event)) {
    const execution = executions.at(-1);
    expect(execution?.status).toBe("RUNNING");
    const invoke = async (event) => {
      events.push(event);
      const result = await around(event).catch((error) => {
        history.push(error.stack);
        throw error;
      });
      history.push(JSON.stringify(event), JSON.stringify(result));
      return result;
    };
    execution.status = await execute(definition, execution.input, invoke).then(
      () => "SUCCEEDED",
      () => "FAILED",
    );
    return execution.status;
  }

  async function begin(files) {
    await rig.change(files);
    await deliver();
  }

  /** Delivers and executes until nothing is left to do, and returns the status. */
  async function finish(around?) {
    for (let turn = 0; rig.messages.length > 0; turn++) {
      expect(turn).toBeLessThan(20);
      if (executions.at(-1)?.status === "RUNNING") await runExecution(around);
      await deliver();
    }
    return rig.status();
  }

  const read = [];
  intercept(store, "stream", (key) => key.endsWith(".csv") && read.push(key));
  const step = (event, invocation?) => handlerOver(store)(event, invocation);
  return {
    ...rig,
    ...{ executions, workflow, outcomes, events, history, read },
    ...{ handlerOver, step, deliver, runExecution, begin, finish },
  };
}

/** Kills each step's first two attempts at a seeded call of the store, before it or after it has taken effect. */
function killer(rig, seed) {
  const random = seeded(seed);
  const attempts = new Map();
  const killed = new Set();
  const around = (event) => {
    const key = JSON.stringify(event);
    attempts.set(key, (attempts.get(key) ?? 0) + 1);
    if (attempts.get(key) > 2) return rig.step(event);
    const death = Promise.withResolvers();
    let calls = Math.floor(random() ** 2 * (event.step === "finish" ? 25 : 12));
    const mortal =
      (method) =>
      async (...args) => {
        if (calls-- > 0) return rig.store[method](...args);
        if (calls === -1) {
          if (random() < 0.5) await rig.store[method](...args);
          killed.add(event.step);
          death.reject(failure("Lambda.Unknown"));
        }
        return new Promise(() => {});
      };
    const store = Object.fromEntries(["get", "put", "list", "delete"].map((name) => [name, mortal(name)]));
    const stream = (...args) => rig.store.stream(...args);
    return Promise.race([rig.handlerOver({ ...store, stream })(event), death.promise]);
  };
  return { around, killed };
}

describe("the same version as one Lambda", () => {
  test.each(["auto", "gaussian"])("for %s, against S3, with workers killed and retried", async (variant) => {
    const { store } = await aws.createStore();
    const rig = createFanOut({ store });
    await rig.begin({ ...manyFiles(150), "settings.json": JSON.stringify({ variant }) });
    expect([rig.read, (await rig.status()).state]).toEqual([[], "training"]);
    const { around, killed } = killer(rig, 1);
    expect(await rig.runExecution(around)).toBe("SUCCEEDED");
    expect([...killed].sort()).toEqual(["count", "finish", "plan"]);
    const { version } = await trainAfresh(store);
    expect(await rig.finish()).toMatchObject({ state: "ready", rows: 750, version });
    expect((await rig.predict()).version).toBe(version);
    expect([rig.executions.length, await store.list("models/fruit/runs/")]).toEqual([1, []]);
  });

  test("after any history, whatever the thresholds and wherever workers die", async () => {
    const content = fc.oneof(
      fc.constant(null),
      fc.nat(50).map((seed) => fruitCsv(10 + seed, seed)),
      // These change a column's kind, and the guessed label.
      fc.nat(50).map((seed) => toCsv(fruitRows(60, seed).map((row) => ({ ...row, width: row.colour })))),
      fc.nat(50).map((seed) => toCsv(fruitRows(20, seed).map(({ colour, ...row }) => ({ ...row, colour })))),
    );
    const change = fc.dictionary(
      fc.constantFrom(..."abcdefghijkl".split("").map((name) => `${name}.csv`)),
      content,
    );
    const capacity = fc.record({
      bytes: fc.integer({ min: 1, max: 9_000 }),
      files: fc.integer({ min: 1, max: 9 }),
    });
    const capacities = fc.record({ invocation: capacity, shard: capacity });
    const rounds = new Set();
    await fc.assert(
      fc.asyncProperty(
        fc.array(change, { maxLength: 3 }),
        capacities,
        fc.nat(),
        async (changes, capacities, seed) => {
          const rig = createFanOut({ capacities });
          const { around } = killer(rig, seed);
          for (const files of [{ ...GAUSSIAN, "z.csv": fruitCsv(30, 99) }, ...changes]) {
            await rig.change(files);
            const [status, fresh] = [await rig.finish(around), await trainAfresh(rig.store)];
            expect(status.error).toEqual(fresh.error);
            if (!fresh.error) expect(status.latest).toBe(fresh.version);
          }
          for (const { input } of rig.events) rounds.add(input.round);
        },
      ),
      { numRuns: 30 },
    );
    expect([...rounds]).toEqual(expect.arrayContaining([0, 1]));
  });
});

describe("handing over", () => {
  test("a small change to a large folder stays in one Lambda", async () => {
    const rig = createFanOut();
    await rig.change(FOLDER);
    await rig.finish();
    expect(rig.outcomes).toContainEqual(expect.objectContaining({ outcome: "published", filesCounted: 110 }));
    expect(await rig.upload({ "new.csv": fruitCsv(5, 500) })).toMatchObject({ state: "ready", rows: 555 });
    expect(rig.executions).toHaveLength(1);
  });

  test("one file that changes a column's kind sends the recount of all the others to the workers", async () => {
    const rig = createFanOut();
    await rig.change(FOLDER);
    await rig.finish();
    rig.read.length = 0;
    await rig.begin({ "words.csv": toCsv(fruitRows(3000, 5).map((row) => ({ ...row, width: row.colour }))) });
    expect(rig.read).toEqual(["datasets/fruit/words.csv"]);
    expect((await rig.finish()).latest).toBe((await trainAfresh(rig.store)).version);
  });

  test("a start that fails frees the model, and is retried", async () => {
    const rig = createFanOut();
    const mend = intercept(rig.workflow, "start", () => Promise.reject(failure("ThrottlingException")));
    await rig.begin(FOLDER);
    mend();
    expect(await rig.finish()).toMatchObject({ state: "ready", rows: 550 });
    expect(rig.store.keys("models/fruit/runs/")).toEqual([]);
  });

  test("100,000 files of 10 MB pass through the state machine as shard numbers", async () => {
    const rig = createFanOut({ capacities: CAPACITIES });
    const names = Array.from({ length: 100_000 }, (_, index) => `exports/2027/part-${index}.csv`);
    const files = names.map((name) => ({ key: `datasets/fruit/${name}`, size: 10e6, etag: "0".repeat(32) }));
    const list = rig.store.list.bind(rig.store);
    rig.store.list = async (prefix) => (prefix === "datasets/fruit/" ? files : list(prefix));
    await rig.train(sqsEvent(['{"model": "fruit"}']));

    const waves = [];
    let job = await rig.step({ step: "plan", input: rig.executions[0].input });
    for (; job.shards.length > 0; job = await rig.step({ step: "plan", input: job })) {
      job.counted = job.shards.map(() => 500);
      expect(JSON.stringify(job).length).toBeLessThan(64 * 1024);
      waves.push(
        job.shards.map((shard) => rig.store.text(`models/fruit/runs/${job.run.id}/shard-0-${shard}.json`)),
      );
    }
    const [counting, ...merging] = waves;
    expect(counting.flatMap((shard) => shard.match(/(?<="name":")[^"]+/g)).sort()).toEqual(names.sort());
    expect(Math.max(...counting.map((shard) => JSON.parse(shard).node.bytes))).toBeLessThan(2 ** 29);
    expect(Math.max(...counting.map((shard) => shard.length))).toBeLessThan(32 * 1024);
    expect(merging.map(({ length }) => length).slice(-3)).toEqual([64, 16, 4]);
  });
});

describe("during a run", () => {
  test.each([
    ["an upload", { "new.csv": fruitCsv(9, 500) }, 559],
    ["a file that is replaced", { "part-7.csv": fruitCsv(9, 500) }, 554],
    ["a file that is deleted", { "part-7.csv": null }, 545],
  ])("%s is picked up after it", async (_, files, rows) => {
    const rig = createFanOut();
    await rig.begin(FOLDER);
    await rig.begin(files);
    expect(rig.executions).toHaveLength(1);
    expect(await rig.finish()).toMatchObject({
      state: "ready",
      rows,
      version: (await trainAfresh(rig.store)).version,
    });
    expect(rig.outcomes.filter(({ outcome }) => outcome === "failed")).toEqual([]);
  });

  test.each(["cache/", "models/fruit/runs/"])("%s may be deleted", async (prefix) => {
    const rig = createFanOut();
    await rig.begin(FOLDER);
    const status = await rig.finish(async (event) => {
      if (rig.events.length === 4) await rig.store.delete(rig.store.keys(prefix));
      return rig.step(event);
    });
    expect(status).toMatchObject({ state: "ready", version: (await trainAfresh(rig.store)).version });
  });

  test("the model stays the execution's for as long as it runs, and only one message watches it", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const rig = createFanOut();
    await rig.begin(FOLDER);
    for (let minutes = 0; minutes < 120; minutes += 10) {
      vi.setSystemTime(Date.now() + 600_000);
      await rig.call("POST /models/{model}/train");
      await rig.deliver();
    }
    expect(JSON.parse(rig.store.text("models/fruit/state.json")).lease.until).toBeGreaterThan(Date.now());
    expect([rig.executions.length, rig.messages.length]).toEqual([1, 1]);
    expect((await rig.finish()).state).toBe("ready");
  });

  test("a worker that runs out of time keeps its files, and the run goes on", async () => {
    const rig = createFanOut();
    await rig.begin(FOLDER);
    let stalls = 1;
    intercept(rig.store, "stream", (key, { signal }) => {
      if (key.endsWith("part-7.csv") && stalls-- > 0) return sleep(60_000, undefined, { signal });
    });
    const status = await rig.finish((event) => rig.step(event, { getRemainingTimeInMillis: () => 1_500 }));
    expect([status.state, rig.read.length]).toEqual(["ready", 110]);
    expect(rig.history.join()).toContain("The count step of fruit did not finish");
  });
});

describe("a run that fails", () => {
  test("on bad data says what one Lambda says, is not retried, and keeps cells out of the history", async () => {
    const rig = createFanOut();
    await rig.begin({ ...FOLDER, "bad.csv": `${fruitCsv(5, 2)}1,2,"vermilion,apple\n` });
    const status = await rig.finish();
    expect(rig.read.filter((key) => key.endsWith("bad.csv"))).toHaveLength(1);
    expect(status).toMatchObject({ state: "failed", error: (await trainAfresh(rig.store)).error });
    expect(rig.executions).toMatchObject([{ status: "FAILED" }]);
    expect(rig.outcomes.filter(({ outcome }) => outcome === "failed")).toHaveLength(1);
    expect(rig.history.join()).not.toMatch(/vermilion|bad\.csv/);
    expect(rig.store.keys("models/fruit/runs/")).toEqual([]);
  });

  test("in the fit says what one Lambda says", async () => {
    const rig = createFanOut();
    await rig.begin({ ...FOLDER, "settings.json": '{"label": "absent"}' });
    expect(await rig.finish()).toMatchObject({
      state: "failed",
      error: (await trainAfresh(rig.store)).error,
    });
  });

  test.each([
    ["count", /a worker kept failing \(Runtime.OutOfMemory\) on .*part-/],
    ["finish", /a step kept failing \(Runtime.OutOfMemory\)/],
  ])("because %s keeps crashing shows that, and a new run reuses what was counted", async (step, message) => {
    const rig = createFanOut();
    await rig.begin(FOLDER);
    const crashes = ({ step: name, input }) => name === step && (input.shard ?? 0) === 0;
    const status = await rig.finish((event) =>
      crashes(event) ? Promise.reject(failure("Runtime.OutOfMemory")) : rig.step(event),
    );
    expect(status).toMatchObject({
      state: "failed",
      error: { code: "unavailable", message: expect.stringMatching(message) },
    });
    expect([rig.executions.length, rig.events.filter(crashes).length]).toEqual([1, 5]);
    expect(rig.outcomes.filter(({ outcome }) => outcome === "failed")).toHaveLength(1);
    expect(rig.read).not.toEqual([]);

    await rig.call("POST /models/{model}/train");
    expect(await rig.finish()).toMatchObject({ state: "ready", rows: 550 });
    expect(rig.read).toHaveLength(110);
  });

  test("because its execution is stopped shows that within a minute, and stays stopped until asked", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const rig = createFanOut();
    await rig.begin(FOLDER);
    rig.executions[0].status = "ABORTED";
    vi.setSystemTime(Date.now() + 60_000);
    expect(await rig.upload({})).toMatchObject({
      state: "failed",
      error: { message: expect.stringContaining("stopped") },
    });
    expect([rig.executions.length, rig.outcomes.at(-1).outcome]).toEqual([1, "failed"]);
    expect(rig.store.keys("models/fruit/runs/")).toEqual([]);
    await rig.train({ source: "aws.events" });
    expect((await rig.finish()).state).toBe("ready");
  });

  test("and is taken over cannot publish afterwards", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const rig = createFanOut();
    await rig.begin(FOLDER);
    const [old] = rig.executions;
    old.status = "ABORTED";
    vi.setSystemTime(Date.now() + 60_000);
    await rig.begin({ "new.csv": fruitCsv(9, 500) });
    expect(await execute(definition, old.input, rig.step)).toEqual({ outcome: "superseded" });
    expect(await rig.finish()).toMatchObject({ state: "ready", rows: 559 });
    expect(rig.executions).toHaveLength(2);
  });
});
