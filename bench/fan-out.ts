// Trains on 5 GB in MinIO through the packaged state machine and shard zip, then scores two files; see docs/scale.md.
import "../scripts/offline-environment.ts";
import assert from "node:assert/strict";
import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { cachePrefix, datasetPrefix, INBOX, scoredPrefix } from "../lib/service/keys.ts";
import { reconcile } from "../lib/service/reconcile.ts";
import { readStatus } from "../lib/service/status.ts";
import { packageStack } from "../scripts/packaged.ts";
import { definitionOf, execute, packagedFunction } from "../test/stack/local-aws.ts";
import { startMinio } from "../test/support/minio.ts";
import { numbersCsv } from "./fan-out/data.ts";
import { project, sum } from "./fan-out/projection.ts";

const MODEL = "large";
const FILE_BYTES = 125e6;
const SCORED_BYTES = [125e6, 1e9];
const PROJECTED_BYTES = [1e9, 100e9, 1e12];

interface Invocation {
  step: string;
  seconds: number;
  cpuSeconds: number;
  peakMb: number;
}

const { values } = parseArgs({ options: { gigabytes: { type: "string", default: "5" } } });
const files = Math.round((Number(values.gigabytes) * 1e9) / FILE_BYTES);
// One worker at a time, so that each has a processor to itself, as on Lambda.
const stack = await packageStack({ maxWorkers: "1" });
const minio = await startMinio();
try {
  await measure();
} finally {
  await Promise.all([minio.stop(), stack.remove()]);
}

async function measure() {
  const { bucket, store } = await minio.createStore();
  // Nothing is queued unless the folder changes.
  const references = { Bucket: bucket, TrainQueue: `${minio.endpoint}/unused`, "AWS::StackName": "bench" };
  const invocations: Invocation[] = [];
  async function measured(name: string) {
    const call = await packagedFunction(stack, name, references, minio.env);
    return async (event: object, stepOf: (result: unknown) => string) => {
      const started = performance.now();
      const { result, usage } = await call(event);
      invocations.push({
        step: stepOf(result),
        seconds: (performance.now() - started) / 1000,
        cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
        peakMb: (usage.maxRSS * 1024) / 1e6,
      });
      return result;
    };
  }

  console.error(`Uploading ${files} files`);
  for (let seed = 0; seed < files; seed++) {
    await store.putStream(`${datasetPrefix(MODEL)}part-${seed}.csv`, numbersCsv(FILE_BYTES, seed));
  }
  console.error("Training");
  const inputs: object[] = [];
  const workflow = {
    start: async (_: string, input: object) => void inputs.push(input),
    isRunning: async () => true,
  };
  const { outcome } = await reconcile({ store, queue: { send: async () => {} }, workflow }, MODEL);
  assert.equal(outcome, "handed-over", "One invocation can count this much. Give more --gigabytes.");
  const shard = await measured("shard");
  await execute(definitionOf(stack.template), inputs[0], (event) =>
    shard(event, (filesRead) => (event.step === "count" && filesRead === 0 ? "merge" : event.step)),
  );
  const { state, rows, version } = await readStatus(store, MODEL);
  assert.equal(state, "ready");
  const training = [...invocations];
  const cached = await store.list(cachePrefix(MODEL));

  console.error("Scoring");
  const score = await measured("score");
  for (const bytes of SCORED_BYTES) {
    const key = `${INBOX}${MODEL}/${bytes}.csv`;
    await store.putStream(key, numbersCsv(bytes, -bytes));
    const body = JSON.stringify({ Records: [{ s3: { object: { key } } }] });
    await score({ Records: [{ messageId: key, body }] }, () => `score ${bytes / 1e6} MB`);
    const [result] = await store.list(`${scoredPrefix(MODEL)}${bytes}.csv`);
    assert(result.size > bytes);
  }

  console.log(
    `${cpus().length} x ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[1].toFixed(1)}`,
  );
  console.log(`${files} files, ${rows} rows, version ${version}`);
  report(invocations, training, sum(cached.map(({ size }) => size)) / cached.length);
}

function report(invocations: Invocation[], training: Invocation[], statisticsBytes: number) {
  const of = (...steps: string[]) => invocations.filter(({ step }) => steps.includes(step));
  const total = (some: Invocation[], figure: "seconds" | "cpuSeconds") => sum(some.map((one) => one[figure]));
  const meanCpu = (step: string) => total(of(step), "cpuSeconds") / of(step).length;
  const round = (value: number) => Number(value.toPrecision(3));

  console.table(
    [...new Set(invocations.map(({ step }) => step))].map((step) => ({
      step,
      invocations: of(step).length,
      seconds: round(total(of(step), "seconds")),
      cpuSeconds: round(total(of(step), "cpuSeconds")),
      peakMb: round(Math.max(...of(step).map(({ peakMb }) => peakMb))),
    })),
  );
  for (const figure of ["seconds", "cpuSeconds"] as const) {
    const share = total(of("plan", "finish"), figure) / total(training, figure);
    console.log(`Not parallel: ${round(100 * share)}% of ${round(total(training, figure))} ${figure}`);
  }
  console.log(`Statistics: ${round(statisticsBytes / 1e6)} MB a node\n\nProjected:`);
  const rates = {
    countSecondsAByte: total(of("count"), "cpuSeconds") / (files * FILE_BYTES),
    mergeSeconds: meanCpu("merge"),
    planSeconds: meanCpu("plan"),
    finishSeconds: meanCpu("finish"),
    statisticsBytes,
  };
  console.table(
    PROJECTED_BYTES.map((bytes) => {
      const figures = Object.entries({ gb: bytes / 1e9, ...project(bytes, FILE_BYTES, rates) });
      return Object.fromEntries(
        figures.map(([name, value]) => [name, Number.isInteger(value) ? value : round(value)]),
      );
    }),
  );
}
