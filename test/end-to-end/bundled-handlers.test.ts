import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { afterAll, expect, it } from "vitest";
import { packageStack } from "../../scripts/packaged.ts";
import { startFauxqs } from "../support/fauxqs.ts";

const WEATHER = await readFile(
  new URL("../../examples/datasets/weather/weather.csv", import.meta.url),
  "utf8",
);
const RUNTIME = `
  const [file, name] = process.argv[1].split(".");
  const context = { awsRequestId: "request", getRemainingTimeInMillis: () => 900_000 };
  require("./" + file)[name](JSON.parse(process.argv[2]), context).then((result) => console.log(JSON.stringify(result ?? null)));`;

const [stack, aws] = await Promise.all([packageStack(), startFauxqs()]);
afterAll(() => Promise.all([stack.remove(), aws.stop()]));
const { Resources } = stack.template;

/** The packaged zips, wired to a new bucket and queues. Each call is a cold start in a process of its own. */
async function deploy() {
  const { bucket, store } = await aws.createStore();
  const queues = { train: await aws.createQueue(), score: await aws.createQueue() };
  await aws.notify(bucket, { "datasets/": queues.train.arn, "inbox/": queues.score.arn });
  const references = { Bucket: bucket, TrainQueue: queues.train.url, "AWS::StackName": "the-stack" };
  const logs = [];

  async function invoke(name: string, event: object) {
    const { Handler, Environment } =
      Resources[`${name[0].toUpperCase()}${name.slice(1)}LambdaFunction`].Properties;
    const variables = Object.entries(Environment.Variables).map(([key, value]) => [
      key,
      references[value.Ref] ?? value,
    ]);
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ["-e", RUNTIME, Handler, JSON.stringify(event)],
      {
        cwd: await stack.unzip(name),
        env: { ...aws.env, ...Object.fromEntries(variables) },
      },
    );
    const lines = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    logs.push(...lines.slice(0, -1));
    return lines.at(-1);
  }

  async function request(name: string, routeKey: string, body?: object) {
    const reply = await invoke(name, {
      version: "2.0",
      routeKey,
      pathParameters: { model: "weather" },
      body: JSON.stringify(body),
      isBase64Encoded: false,
    });
    return { status: reply.statusCode, ...JSON.parse(reply.body) };
  }

  /** Hands a function what is on its queue, and returns the bodies. */
  async function deliver(name: "train" | "score") {
    const event = await queues[name].receive(5);
    expect(event.Records).not.toEqual([]);
    expect(await invoke(name, event)).toEqual({ batchItemFailures: [] });
    return event.Records.map((record) => record.body).join();
  }

  const predict = () =>
    request("predict", "POST /models/{model}/predict", {
      instances: [{ Görünüm: "Bulutlu", Nem: "Normal" }],
    });
  return { store, logs, invoke, request, deliver, predict, loseEvents: () => queues.train.receive(5) };
}

it("turns an upload into a classifier, scores a file with it, and forgets it on deletion", async () => {
  const { store, logs, request, deliver, predict } = await deploy();
  const key = "datasets/weather/hava ılık+1.csv";
  expect(await predict()).toMatchObject({ status: 404, error: { code: "model_not_found" } });

  await store.put(key, WEATHER);
  expect(await deliver("train")).toContain("datasets/weather/hava+%C4%B1l%C4%B1k%2B1.csv");
  const { state, rows, version } = await request("api", "GET /models/{model}");
  expect({ state, rows }).toEqual({ state: "ready", rows: 14 });
  expect(await predict()).toMatchObject({ status: 200, version, predictions: [{ label: "Evet" }] });

  await store.put("inbox/weather/yarın +1.csv", "Görünüm,Nem\nBulutlu,Normal\n");
  await deliver("score");
  expect(String((await store.get("scored/weather/yarın +1.csv")).bytes)).toContain("Bulutlu,Normal,Evet");

  await store.delete([key]);
  await deliver("train");
  expect((await predict()).status).toBe(404);
  expect(logs).not.toEqual([]);
  expect(JSON.stringify(logs)).not.toContain("Bulutlu");
});

it("keeps serving past an unreadable file, and emits the metric that the alarm watches", async () => {
  const { store, logs, request, deliver, predict } = await deploy();
  await store.put("datasets/weather/good.csv", WEATHER);
  await deliver("train");
  const before = await predict();

  await store.put("datasets/weather/bad.csv", `${WEATHER.split("\n")[0]}\nBulutlu,"never closed\n`);
  await deliver("train");
  expect(await request("api", "GET /models/{model}")).toMatchObject({
    state: "failed",
    error: { file: "bad.csv", line: 2 },
  });
  expect(await predict()).toEqual({ ...before, status: 200 });

  const { Namespace, MetricName, Dimensions } = Resources.FailedRunsAlarm.Properties;
  expect(logs.filter((line) => line[MetricName] > 0)).toMatchObject([
    {
      service: "the-stack",
      _aws: { CloudWatchMetrics: [{ Namespace, Dimensions: [Dimensions.map(({ Name }) => Name)] }] },
    },
  ]);
  expect(JSON.stringify(logs)).not.toContain("never closed");
});

it.each(["the schedule", "a request"])("repairs a lost event on %s", async (trigger) => {
  const { store, invoke, request, deliver, predict, loseEvents } = await deploy();
  await store.put("datasets/weather/weather.csv", WEATHER);
  await loseEvents();
  if (trigger === "the schedule") {
    await invoke("train", { source: "aws.events", "detail-type": "Scheduled Event", detail: {} });
  } else {
    expect((await request("api", "POST /models/{model}/train")).status).toBe(202);
    await deliver("train");
  }
  expect(await predict()).toMatchObject({ status: 200, predictions: [{ label: "Evet" }] });
});
