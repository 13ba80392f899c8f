import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import getPort from "get-port";
import iconv from "iconv-lite";
import { afterAll, expect, it, onTestFinished, vi } from "vitest";
import { ROOT } from "../../scripts/bundle-options.ts";
import { startFauxqs } from "../support/fauxqs.ts";

// Bundling can break what works from source, above all in a library that is loaded late: each is loaded here.
const NODE = process.env.SYSTEM_NODE ?? process.execPath;
const WEATHER = join(ROOT, "examples/datasets/weather/weather.csv");
const run = promisify(execFile);

const cwd = await mkdtemp(join(tmpdir(), "bayes-built-"));
afterAll(() => rm(cwd, { recursive: true, force: true }));
await writeFile(join(cwd, "package.json"), '{"type":"module"}');
await run(process.execPath, [join(ROOT, "scripts/build.ts"), join(cwd, "dist")]);

const bayes = async (...args: string[]) => (await run(NODE, ["dist/bayes.js", ...args], { cwd })).stdout;

it("trains on a file in another encoding, and predicts", async () => {
  await writeFile(join(cwd, "legacy.csv"), iconv.encode(await readFile(WEATHER, "utf8"), "windows-1254"));
  await writeFile(join(cwd, "settings.json"), '{"encoding":"windows-1254"}');
  await bayes("train", "legacy.csv", "--settings", "settings.json", "--out", "model.json");
  expect(await bayes("predict", "model.json", WEATHER)).toContain("Güneşli,Sıcak,Yüksek,Yok,Hayır,Hayır,");
});

it.each(["pandas.parquet", "pandas.xlsx"])("trains on %s as the source does", async (name) => {
  const train = ["train", join(ROOT, "test/formats/fixtures", name), "--out"];
  await bayes(...train, "built.json");
  await run(process.execPath, [join(ROOT, "cli/main.ts"), ...train, "source.json"], { cwd });
  const described = async (file: string) => {
    const { label, classes, rows } = JSON.parse(await bayes("inspect", file, "--json"));
    return { label, classes, rows };
  };
  expect(await described("built.json")).toEqual({
    ...(await described("source.json")),
    label: expect.any(String),
  });
});

async function serve(store: string, env = process.env) {
  const port = await getPort({ host: "127.0.0.1" });
  const child = spawn(NODE, ["dist/bayes.js", "serve", "--store", store, "--port", `${port}`], {
    cwd,
    env,
    stdio: "ignore",
  });
  const closed = once(child, "close");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await closed;
  });
  return (path: string, body: object, status: number) =>
    vi.waitFor(
      async () => {
        const reply = await fetch(`http://127.0.0.1:${port}/models/weather/${path}`, {
          method: "POST",
          headers: { "content-type": "application/json" },
          body: JSON.stringify(body),
        });
        expect(reply.status).toBe(status);
        return reply.json();
      },
      { timeout: 60_000, interval: 100 },
    );
}

const REQUEST = { instances: [{ Görünüm: "Bulutlu", Nem: "Normal" }] };
const ANSWER = { predictions: [{ label: "Evet" }] };

it("serves a folder", async () => {
  await cp(WEATHER, join(cwd, "store/datasets/weather/weather.csv"));
  const post = await serve("store");
  expect(await post("predict", REQUEST, 200)).toMatchObject(ANSWER);
});

it("serves a bucket", async () => {
  const aws = await startFauxqs();
  onTestFinished(aws.stop);
  const { bucket, store } = await aws.createStore();
  await store.put("datasets/weather/weather.csv", await readFile(WEATHER));
  const post = await serve(`s3://${bucket}`, aws.env);
  await post("train", {}, 202);
  expect(await post("predict", REQUEST, 200)).toMatchObject(ANSWER);
});
