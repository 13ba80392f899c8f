import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { SFNClient } from "@aws-sdk/client-sfn";
import pMap from "p-map";
import { afterAll, expect, it } from "vitest";
import { StepFunctionsWorkflow } from "../../lib/store/step-functions.ts";
import { packageStack } from "../../scripts/packaged.ts";
import { createRig } from "../service/rig.ts";
import { fruitCsv } from "../service/rows.ts";
import { definitionOf, execute, packagedFunction } from "../stack/local-aws.ts";
import { startFauxqs } from "../support/fauxqs.ts";

const WEATHER = await readFile(
  new URL("../../examples/datasets/weather/weather.csv", import.meta.url),
  "utf8",
);

const STATE_MACHINE = "arn:aws:states:us-east-1:123456789012:stateMachine:Workflow";

/** Step Functions' API, which only keeps the executions that are started. */
async function startStepFunctions() {
  const executions = new Map();
  const server = createServer(async (request, reply) => {
    const { stateMachineArn, name, input, executionArn } = await json(request);
    if (stateMachineArn === STATE_MACHINE) {
      const arn = `arn:aws:states:us-east-1:123456789012:execution:Workflow:${name}`;
      executions.set(arn, { status: "RUNNING", input });
      return reply.end("{}");
    }
    reply.statusCode = executions.has(executionArn) ? 200 : 400;
    reply.end(JSON.stringify(executions.get(executionArn) ?? { __type: "ExecutionDoesNotExist" }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { executions, endpoint: `http://127.0.0.1:${server.address().port}`, stop: () => server.close() };
}

const [stack, aws, stepFunctions] = await Promise.all([packageStack(), startFauxqs(), startStepFunctions()]);
afterAll(() => Promise.all([stack.remove(), aws.stop(), stepFunctions.stop()]));
const { Resources } = stack.template;

/** The packaged zips, wired to a new bucket and queues. Each call is a cold start in a process of its own. */
async function deploy() {
  const { bucket, store } = await aws.createStore();
  const queues = { train: await aws.createQueue(), score: await aws.createQueue() };
  await aws.notify(bucket, { "datasets/": queues.train.arn, "inbox/": queues.score.arn });
  const references = {
    ...{ Bucket: bucket, TrainQueue: queues.train.url, "AWS::StackName": "the-stack" },
    Workflow: STATE_MACHINE,
  };
  const env = { ...aws.env, AWS_ENDPOINT_URL_SFN: stepFunctions.endpoint };
  const functions = {};
  const logs = [];

  async function invoke(name: string, event: object) {
    functions[name] ??= packagedFunction(stack, name, references, env);
    const invocation = await (await functions[name])(event);
    logs.push(...invocation.logs);
    return invocation.result;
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

it("hands a folder of more than 2,000 files to the state machine, whose workers build the same version", async () => {
  const { store, logs, invoke, request } = await deploy();
  const files = Array.from({ length: 2_001 }, (_, seed) => [`${seed}.csv`, fruitCsv(2, seed)]);
  files.push(["settings.json", '{"variant": "gaussian"}']);
  await pMap(files, ([name, text]) => store.put(`datasets/weather/${name}`, text), { concurrency: 16 });
  await invoke("train", { source: "aws.events" });
  expect(logs).toMatchObject([{ outcome: "handed-over" }]);
  expect((await request("api", "GET /models/{model}")).state).toBe("training");

  const [{ input }] = stepFunctions.executions.values();
  await execute(definitionOf(stack.template), JSON.parse(input), (event) => invoke("shard", event));
  const { version } = await createRig().upload(Object.fromEntries(files));
  expect(await request("api", "GET /models/{model}")).toMatchObject({ state: "ready", rows: 4_002, version });
  expect(logs.filter((line) => line.PublishedRuns > 0)).toHaveLength(1);
});

it("tells a running execution from one that ended or never began", async () => {
  const workflow = new StepFunctionsWorkflow(
    STATE_MACHINE,
    new SFNClient({ endpoint: stepFunctions.endpoint }),
  );
  expect(await workflow.isRunning("one")).toBe(false);
  await workflow.start("one", {});
  expect(await workflow.isRunning("one")).toBe(true);
  [...stepFunctions.executions.values()].at(-1).status = "ABORTED";
  expect(await workflow.isRunning("one")).toBe(false);
});
