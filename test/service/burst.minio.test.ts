import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startMinio } from "../support/minio.ts";
import { createRig, sqsEvent, trainAfresh } from "./rig.ts";
import { fruitCsv } from "./rows.ts";

let minio: Awaited<ReturnType<typeof startMinio>>;
beforeAll(async () => {
  minio = await startMinio();
});
afterAll(() => minio?.stop());

test("200 files at once, under predictions and three trainers, give the right model", async () => {
  const { store } = await minio.createStore();
  const rig = createRig({ store, warm: { recheckMs: 20 } });
  await rig.upload({ "first.csv": fruitCsv(300, -1) });

  let running = true;
  const replies = [];
  const failures = [];
  async function predictor() {
    for (; running; await sleep(2)) replies.push(await rig.predict());
  }
  async function trainer() {
    for (; running; await sleep(20)) {
      failures.push(...(await rig.train(sqsEvent(rig.messages.splice(0, 10)))).batchItemFailures);
    }
  }
  const workers = [predictor, predictor, trainer, trainer, trainer].map((work) => work());
  try {
    await Promise.all(
      Array.from({ length: 200 }, (_, seed) => rig.change({ [`${seed}.csv`]: fruitCsv(50, seed) })),
    );
    const { version } = await trainAfresh(store);
    await expect.poll(() => replies.at(-1).version, { timeout: 90_000 }).toBe(version);
  } finally {
    running = false;
    await Promise.all(workers);
  }
  expect(await rig.status()).toMatchObject({ state: "ready", rows: 10_300 });
  expect(replies.filter(({ status }) => status !== 200)).toEqual([]);
  expect(failures).toEqual([]);
  console.info(
    `${replies.length} predictions, from ${new Set(replies.map(({ version }) => version)).size} versions`,
  );
});
