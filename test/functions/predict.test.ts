import { afterEach, describe, expect, test, vi } from "vitest";
import { WarmModels } from "../../lib/service/warm-models.ts";
import { createRig, intercept } from "../service/rig.ts";
import { fruitCsv } from "../service/rows.ts";

const ROUTE = "POST /models/{model}/predict";

async function warmRig(options = {}) {
  const rig = createRig({ warm: {}, ...options });
  const { version } = await rig.upload({ "a.csv": fruitCsv(200, 1) });
  vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"] });
  await rig.predict();
  return { rig, version };
}

afterEach(() => vi.useRealTimers());

describe("requests", () => {
  test.each([
    ["", 400, "invalid_request", /must be JSON/],
    ["[]", 400, "invalid_request", /instances/],
    ["7", 400, "invalid_request", /must be a JSON object/],
    ['{"width": 1}', 400, "invalid_request", /"instances" is missing/],
    ['{"instances": {}}', 400, "invalid_request", /"instances" is not valid/],
    ['{"instances": [{"width": 1}], "explian": true}', 400, "invalid_request", /"explian" is not a field/],
    ['{"instances": [{"size": 1}]}', 400, "no_known_columns", /"width"/],
    ['{"instances": [{"width": 1}], "version": "../x"}', 404, "version_not_found", /versions/],
    [JSON.stringify({ instances: Array(10_001).fill({}) }), 413, "limit_exceeded", /10000/],
  ])("bad body %# gets a code and a cure", async (body, status, code, message) => {
    const { rig } = await warmRig();
    expect(await rig.call(ROUTE, { body })).toMatchObject({
      status,
      error: { code, message: expect.stringMatching(message) },
    });
  });

  test("a base64 body is read, and an explanation given", async () => {
    const { rig } = await warmRig();
    const body = Buffer.from('\ufeff{"instances": [{"width": 14, "ü": 1}], "explain": true}').toString(
      "base64",
    );
    const reply = await rig.handlers.predict({
      pathParameters: { model: "fruit" },
      body,
      isBase64Encoded: true,
    });
    expect(JSON.parse(reply.body).predictions).toMatchObject([
      { label: "plum", ignored: [{ column: "ü" }], explanation: { versus: "pear" } },
    ]);
    expect((await rig.predict({ explain: true })).status).toBe(200);
  });

  test.each([30, 300])("a reply too large for Lambda is refused, with %i classes", async (classes) => {
    const rig = createRig();
    const lines = Array.from({ length: 30 * classes }, (_, row) => `${row % 7},class-${row % classes}`);
    await rig.upload({
      "a.csv": `x,label\n${lines.join("\n")}`,
      "settings.json": '{"variant": "categorical"}',
    });
    const ask = (count) => rig.predict({ instances: Array(count).fill({ x: 1 }) });
    expect((await ask(100)).status).toBe(200);
    expect(await ask(10_000)).toMatchObject({
      status: 413,
      error: { message: expect.stringContaining("fewer instances") },
    });
  });
});

describe("a warm function", () => {
  test("asks the store nothing between checks, and reads only models/", async () => {
    const { rig } = await warmRig();
    rig.store.requests = [];
    await rig.predict();
    expect(rig.store.requests).toEqual([]);
    vi.advanceTimersByTime(5000);
    await rig.predict();
    expect(rig.store.requests).toEqual([{ method: "get", key: "models/fruit/state.json" }]);
  });

  test("serves a new version, and stops serving an emptied model, within 5 s", async () => {
    const { rig } = await warmRig();
    const { version } = await rig.upload({ "b.csv": fruitCsv(50, 2) });
    vi.advanceTimersByTime(5000);
    expect((await rig.predict()).version).toBe(version);
    await rig.upload({ "a.csv": null, "b.csv": null });
    vi.advanceTimersByTime(5000);
    expect([(await rig.predict()).status, (await rig.predict()).status]).toEqual([404, 404]);
  });

  test("keeps serving while the store is down, and tells of it", async () => {
    const fault = vi.fn();
    const { rig, version } = await warmRig({ telemetry: { fault } });
    intercept(rig.store, "get", () => Promise.reject(new Error("503")));
    vi.advanceTimersByTime(3_600_000);
    expect([(await rig.predict()).version, (await rig.predict()).version]).toEqual([version, version]);
    expect(fault).toHaveBeenCalledTimes(1);
    expect((await rig.predict({}, "other")).status).toBe(503);
  });

  test("waits a second at most for a slow download, and takes it up later", async () => {
    const { rig, version } = await warmRig();
    const next = await rig.upload({ "b.csv": fruitCsv(50, 2) });
    const download = Promise.withResolvers();
    intercept(rig.store, "get", (key) => key.endsWith("model.json") && download.promise);
    vi.advanceTimersByTime(5000);
    const waiting = rig.predict();
    expect((await rig.predict()).version).toBe(version);
    await vi.advanceTimersByTimeAsync(1000);
    expect((await waiting).version).toBe(version);
    download.resolve();
    await vi.advanceTimersByTimeAsync(2000);
    expect((await rig.predict()).version).toBe(next.version);
  });

  test("keeps its version when the new artifact is damaged", async () => {
    const { rig, version } = await warmRig();
    const next = await rig.upload({ "b.csv": fruitCsv(50, 2) });
    for (const key of rig.store.keys(`models/fruit/versions/${next.version}`)) await rig.store.put(key, "{");
    vi.advanceTimersByTime(5000);
    expect((await rig.predict()).version).toBe(version);
  });

  test("holds many models within its bound, and loads each once for requests that come together", async () => {
    const rig = createRig();
    for (const [seed, model] of ["a", "b", "c"].entries())
      await rig.upload({ "a.csv": fruitCsv(99, seed) }, model);
    const sizes = await Promise.all(
      ["a", "b", "c"].map(async (model) => (await new WarmModels(rig.store).get(model)).classifier.byteSize),
    );
    const models = new WarmModels(rig.store, { maxBytes: Math.ceil(sizes[0] + sizes[1] + sizes[2]) - 1 });
    rig.store.requests = [];
    for (const model of "abacab") await Promise.all([models.get(model), models.get(model)]);
    const loads = rig.store.requests.filter(({ key }) => key.endsWith("model.json"));
    expect(loads.map(({ key }) => key.split("/")[1]).join("")).toBe("abcb");
  });
});
