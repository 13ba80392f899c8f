import { spawn } from "node:child_process";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "./bundle-options.ts";

/** Where `.ci/install-tools` puts the programs that do not come from npm. */
export const TOOLS = join(ROOT, ".ci/tools");
const START_MS = 60_000;

interface ServerOptions {
  /** The server is up once this answers with anything but a 5xx. */
  readyUrl: string;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

/** Starts a program from the PATH or the tools folder, and returns the function that stops it. */
export async function startServer(program: string, args: string[], { readyUrl, env, cwd }: ServerOptions) {
  const PATH = [process.env.PATH, join(TOOLS, "bin")].join(delimiter);
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env, PATH } });
  let output = "";
  let running = true;
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  child.on("error", (error) => (output += `${error.message}. Install it with .ci/install-tools.`));
  const closed = new Promise((resolve) => child.on("close", resolve)).then(() => (running = false));
  const stop = async () => {
    child.kill();
    await closed;
  };

  for (const deadline = Date.now() + START_MS; running && Date.now() < deadline; await sleep(50)) {
    const reply = await fetch(readyUrl).catch(() => undefined);
    if (reply && reply.status < 500) return stop;
  }
  await stop();
  throw new Error(`${program} did not start: ${output}`);
}
