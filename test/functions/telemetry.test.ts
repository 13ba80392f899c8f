import { afterEach, expect, test, vi } from "vitest";
import { createTelemetry } from "../../functions/telemetry.ts";
import { createRig, intercept } from "../service/rig.ts";
import { fruitCsv } from "../service/rows.ts";

afterEach(() => vi.restoreAllMocks());

test("runs are logged and counted, with no row data", async () => {
  const lines = [];
  for (const stream of [process.stdout, process.stderr]) {
    vi.spyOn(stream, "write").mockImplementation((text) => lines.push(String(text)) > 0);
  }
  const rig = createRig({ telemetry: createTelemetry() });
  const settings = '{"weight": "width"}';
  await rig.upload({ "a.csv": fruitCsv(200, 1), "settings.json": settings });
  await rig.upload({ "a.csv": fruitCsv(20, 1) });
  const { error } = await rig.upload({ "b.csv": `${fruitCsv(3, 1)}vermilion,1,red,pear\n` });
  expect(error.message).toContain("vermilion");
  intercept(rig.store, "list", () => Promise.reject(new TypeError("vermilion\n    at vermilion (a.ts:1:1)")));
  await rig.status();
  vi.restoreAllMocks();

  const entries = lines.map((line) => JSON.parse(line));
  expect(entries.filter(({ level }) => level)).toMatchObject([
    { model: "fruit", outcome: "published", rows: 200, filesCounted: 1 },
    { outcome: "held", reasons: expect.arrayContaining(["rows_vanished"]) },
    { outcome: "failed", code: "invalid_file", file: "b.csv", line: 5 },
    { where: "GET /models/{model}", name: "TypeError", stack: expect.arrayContaining([expect.any(String)]) },
  ]);
  const metrics = entries.filter(({ _aws }) => _aws);
  expect(metrics).toMatchObject([{ PublishedRuns: 1 }, { HeldRuns: 1 }, { FailedRuns: 1 }, { Faults: 1 }]);
  expect(metrics[2]._aws.CloudWatchMetrics).toMatchObject([
    { Namespace: "ServerlessBayes", Dimensions: [["service"]] },
  ]);
  expect(lines.join("")).not.toMatch(/vermilion|pear|width/);
});
