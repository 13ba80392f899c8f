import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, vi } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const WEATHER = join(ROOT, "examples/datasets/weather/weather.csv");
export const TICKETS = join(ROOT, "examples/datasets/tickets/tickets.csv");

// The examples run from source, and each would otherwise strip its types again.
process.env.NODE_COMPILE_CACHE ??= join(ROOT, ".cache/node");
delete process.env.BAYES_URL;
delete process.env.BAYES_TOKEN;

const folders = [];
const children = [];
afterAll(async () => {
  await Promise.all(children.map(stop));
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

async function stop(child) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill("SIGKILL");
  await once(child, "exit");
}

export function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A temporary folder that holds the given files. */
export function folderOf(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "bayes-test-"));
  folders.push(folder);
  write(folder, files);
  return folder;
}

/** The command as it ships. */
export const MAIN = join(folderOf({ "package.json": '{"type": "module"}' }), "dist/bayes.js");
execFileSync(process.execPath, [join(ROOT, "scripts/build.ts"), dirname(MAIN)]);

export function run(program, args, { cwd = ROOT, input = "", env = {} } = {}) {
  return new Promise((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
    const child = execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

export const bayes = (args, options) => run(process.execPath, [MAIN, ...args], options);

/** The output of a command that must succeed. */
export async function output(args, options) {
  const { code, stdout, stderr } = await bayes(args, options);
  expect(code, stderr).toBe(0);
  return stdout;
}

export function has(program, ...args) {
  try {
    execFileSync(program, args, { stdio: "ignore" });
    return true;
  } catch {
    return false;
  }
}

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

/** Starts a script that serves, and resolves once it has printed its address. */
export async function startServer(args, { cwd = ROOT, env = {} } = {}) {
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, ...env } });
  children.push(child);
  const server = { child, log: "", url: "", stop: () => stop(child) };
  await new Promise((resolve, reject) => {
    const read = (text) => {
      server.log += text;
      server.url = /http:\/\/127\.0\.0\.1:\d+(?=\s)/.exec(server.log)?.[0];
      if (server.url) resolve();
    };
    child.stdout.setEncoding("utf8").on("data", read);
    child.stderr.setEncoding("utf8").on("data", read);
    child.on("exit", () => reject(new Error(server.log)));
  });
  return server;
}

export const serve = (store, options) =>
  startServer([MAIN, "serve", "--store", store, "--port", "0"], options);

/** The model's status, once it has the expected fields. */
export const reaches = (server, model, expected) =>
  eventually(async () => {
    const status = await (await fetch(`${server.url}/models/${model}`)).json();
    expect(status).toMatchObject(expected);
    return status;
  });
