import assert from "node:assert";
import { cpSync } from "node:fs";
import { Agent, type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import getPort from "get-port";
import { datasetPrefix } from "../../../lib/service/keys.ts";
import { startServer } from "../../../scripts/tools.ts";
import { count, duration, figure, printTable } from "../markdown.ts";
import { median } from "../measure.ts";
import { SCRATCH, scaledSeconds } from "../options.ts";
import { COMMANDS } from "../rig.ts";
import { fileOf, NUMBERS, questionsOf, titleOf } from "../workloads.ts";

const CASES = [
  { connections: 1, rows: 1 },
  { connections: 32, rows: 1 },
  { connections: 32, rows: 1, explain: true },
  { connections: 4, rows: 1_000 },
];

/** Each connection sends its next request when the last is answered. Gives every request's seconds. */
async function load(url: string, body: string, connections: number, seconds: number): Promise<number[]> {
  const agent = new Agent({ keepAlive: true });
  const times: number[] = [];
  const end = performance.now() + 1000 * seconds;
  async function keepAsking() {
    for (let sent = performance.now(); sent < end; sent = performance.now()) {
      const reply = await new Promise<IncomingMessage>((resolve, reject) =>
        request(url, { method: "POST", agent }, resolve).on("error", reject).end(body),
      );
      const answer = await text(reply);
      assert.equal(reply.statusCode, 200, answer);
      times.push((performance.now() - sent) / 1000);
    }
  }
  await Promise.all(Array.from({ length: connections }, keepAsking));
  agent.destroy();
  return times.sort((a, b) => a - b);
}

async function waitUntilReady(url: string): Promise<void> {
  for (let attempt = 0; attempt < 600; attempt++, await sleep(100)) {
    if (((await (await fetch(url)).json()) as { state?: string }).state === "ready") return;
  }
  throw new Error(`${url} did not become ready.`);
}

export async function serve(): Promise<void> {
  const workload = { ...NUMBERS, rows: 10_000 };
  const { instances } = await questionsOf(workload);
  const folder = join(SCRATCH, "store");
  cpSync(await fileOf(workload), join(folder, datasetPrefix("served"), "rows.csv"));
  const port = await getPort({ host: "127.0.0.1" });
  const models = `http://127.0.0.1:${port}/models`;
  const [node, ...args] = [...COMMANDS.bayes, "serve", "--store", folder, "--port", `${port}`];
  const stop = await startServer(node, args, { readyUrl: models });
  const table = [];
  try {
    await waitUntilReady(`${models}/served`);
    for (const { connections, rows, explain } of CASES) {
      const body = JSON.stringify({ instances: instances.slice(0, rows), explain });
      const loadFor = (seconds: number) => load(`${models}/served/predict`, body, connections, seconds);
      await loadFor(scaledSeconds(0.5));
      const started = performance.now();
      const times = await loadFor(scaledSeconds(1.5));
      table.push({
        Connections: count(connections),
        "Rows a request": count(rows) + (explain ? ", explained" : ""),
        "Requests a second": figure((1000 * times.length) / (performance.now() - started)),
        Median: duration(median(times)),
        "99th percentile": duration(times[Math.floor(0.99 * times.length)]),
      });
    }
  } finally {
    await stop();
  }
  printTable(
    "`bayes serve` under load",
    `\`auto\` on ${titleOf(workload)}. Each case runs for 1.5 s, with the client on the same machine.`,
    table,
  );
}
