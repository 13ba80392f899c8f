import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import manifest from "../../package.json";
import { eventually, folderOf, has, output, ROOT, run, startServer, write } from "../cli/run.ts";
import { KEYS, REGION, startVerifier } from "../client/verifier.ts";

const cwd = folderOf();
const hasCurl = has("curl", "--version");

async function start() {
  const script = join(ROOT, manifest.scripts.start.replace(/^node /, ""));
  const started = await startServer([script, "--port", "0"], { cwd });
  await eventually(() => expect(started.log).toContain("Ctrl-C"));
  return started;
}

const server = await start();
const gateway = await startVerifier(server.url);
afterAll(() => gateway.close());

const signing = () => ({
  env: {
    BAYES_URL: gateway.url,
    AWS_REGION: REGION,
    AWS_ACCESS_KEY_ID: KEYS.accessKeyId,
    AWS_SECRET_ACCESS_KEY: KEYS.secretAccessKey,
    AWS_SESSION_TOKEN: KEYS.sessionToken,
  },
});

describe.concurrent("after npm start", () => {
  test.runIf(hasCurl)("each printed curl line works", async ({ expect }) => {
    const lines = server.log.match(/curl .*predict.*/g);
    const replies = await Promise.all(lines.map((line) => run("sh", ["-c", line])));
    const labels = replies.map(({ stdout }) => JSON.parse(stdout).predictions[0].label);
    expect(labels).toEqual(["billing", "Evet", "versicolor"]);
  });

  test.runIf(hasCurl)("the curl example signs its request", async ({ expect }) => {
    const { stdout } = await run("sh", ["examples/calling/predict.sh"], signing());
    expect(JSON.parse(stdout)).toMatchObject({ predictions: [{ label: "billing" }] });
  });

  test.runIf(has("python3", "--version"))("the Python example works", async ({ expect }) => {
    const { stdout } = await run("python3", ["examples/calling/predict.py"], {
      env: { BAYES_URL: server.url },
    });
    expect(stdout).toMatch(/^billing /);
  });

  test.runIf(has("python3", "-c", "import botocore"))("and signs with botocore", async ({ expect }) => {
    expect((await run("python3", ["examples/calling/predict.py", "--sign"], signing())).stdout).toMatch(
      /^billing /,
    );
  });

  test("the client example works", async ({ expect }) => {
    const { stdout } = await run(process.execPath, ["examples/calling/predict.ts"], {
      env: { BAYES_URL: server.url },
    });
    expect(stdout).toMatch(/^billing /);
  });

  test("bayes ask signs with the user's AWS credentials", async ({ expect }) => {
    const text = await output(
      ["ask", "tickets", "my parcel is late", "--auth", "aws", "--explain"],
      signing(),
    );
    expect(text).toMatch(/^shipping .*\n(.*\n)*.*\+\d.* text +parcel/);
  });
});

test("a second start keeps the user's changes and deletions", async () => {
  await server.stop();
  const mine = "colour,label\nred,stop\nred,stop\ngreen,go\ngreen,go\n";
  write(cwd, { ".bayes/datasets/weather/weather.csv": mine });
  rmSync(join(cwd, ".bayes/datasets/iris"), { recursive: true });
  const { log } = await start();
  expect(readFileSync(join(cwd, ".bayes/datasets/weather/weather.csv"), "utf8")).toBe(mine);
  expect(existsSync(join(cwd, ".bayes/datasets/iris"))).toBe(false);
  expect(log).toContain("/models/tickets/predict");
  expect(log).not.toContain("/models/iris/predict");
});
