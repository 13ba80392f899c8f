/** What every section runs on: fresh bundles, and a bucket on a MinIO server on the loopback address. */
import "../../scripts/offline-environment.ts";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { functionFiles } from "../../scripts/bundle-function.ts";
import { ROOT } from "../../scripts/bundle-options.ts";
import { startMinio } from "../../test/support/minio.ts";
import { SCRATCH } from "./options.ts";

const NODE = process.execPath;
const quietly = { stdio: ["ignore", 2, 2] } satisfies Parameters<typeof execFileSync>[2];

async function bundle(entry: string): Promise<string> {
  const folder = join(SCRATCH, "bundles");
  for (const [path, content] of Object.entries(await functionFiles(entry))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return join(folder, `${entry}.js`);
}

execFileSync(NODE, [join(ROOT, "scripts/build.ts"), join(SCRATCH, "dist")], quietly);
const invoke = await bundle("bench/speed/invoke");
const handler = async (entry: string) => [NODE, invoke, await bundle(entry)];

/** The start of each command line. A handler's goes on with a file from `eventsFile`. */
export const COMMANDS = {
  bayes: [NODE, join(SCRATCH, "dist/bayes.js")],
  predict: await handler("functions/lambda/predict"),
  train: await handler("functions/lambda/train"),
  score: await handler("functions/lambda/score"),
  npmTrain: [NODE, await bundle("bench/peers/npm-train")],
  npmPredict: await handler("bench/peers/npm-predict"),
};

execFileSync(join(ROOT, ".ci/install-tools"), ["minio"], quietly);
export const minio = await startMinio();
const { bucket, store } = await minio.createStore();
Object.assign(process.env, minio.env, { BUCKET: bucket, QUEUE_URL: `${minio.env.AWS_ENDPOINT_URL}/queue` });

export { store };

let files = 0;

export function eventsFile(...groups: object[][]): string {
  const path = join(SCRATCH, `events-${files++}.json`);
  writeFileSync(path, JSON.stringify(groups));
  return path;
}

export const predictEvent = (model: string, instances: object[], explain?: boolean) => ({
  version: "2.0",
  routeKey: "POST /models/{model}/predict",
  pathParameters: { model },
  body: JSON.stringify({ instances, explain }),
  isBase64Encoded: false,
});

/** S3's notice of a new object, as the queue delivers it. */
export const uploadEvent = (key: string) => ({
  Records: [{ messageId: "1", body: JSON.stringify({ Records: [{ s3: { object: { key } } }] }) }],
});
