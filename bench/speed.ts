/**
 * Speed and memory beside the peers, as Markdown.
 *
 *   npm run --silent bench -- [SECTION...] [--scale 0.02] [--cpu]
 *
 * `--scale` multiplies the rows. `--cpu` gives a whole process's CPU time in place of the clock's, which is
 * steadier on a busy machine. BENCH_PYTHON names a Python that has scikit-learn, polars and boto3; without it,
 * micromamba installs one in .cache/, where the workloads are kept too (4 GB).
 */
import { rmSync } from "node:fs";
import { availableParallelism, cpus, machine, totalmem, type } from "node:os";
import { printAgreement } from "./speed/contestants.ts";
import { OPTIONS, SCRATCH } from "./speed/options.ts";
import { pythonVersions } from "./speed/python.ts";
import { minio } from "./speed/rig.ts";
import { cold } from "./speed/sections/cold.ts";
import { formats } from "./speed/sections/formats.ts";
import { increment } from "./speed/sections/increment.ts";
import { memory } from "./speed/sections/memory.ts";
import { scoring } from "./speed/sections/scoring.ts";
import { serve } from "./speed/sections/serve.ts";
import { shapes } from "./speed/sections/shapes.ts";
import { start } from "./speed/sections/start.ts";
import { train } from "./speed/sections/train.ts";
import { warm } from "./speed/sections/warm.ts";

const SECTIONS = new Map(
  Object.entries({ train, memory, warm, cold, increment, formats, shapes, scoring, serve, start }),
);

function printSetting(): void {
  const hardware = `${cpus()[0].model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  console.log(`${hardware}; ${type()} on ${machine()}; Node ${process.versions.node}, ${pythonVersions()}.`);
  console.log("A ratio is how many times faster ours is. A figure in bold misses its target.");
  if (OPTIONS.scale !== 1) console.log(`At scale ${OPTIONS.scale}: the targets are for scale 1.`);
  if (OPTIONS.cpu) console.log("Whole processes are measured in CPU time.");
}

async function cleanUp(): Promise<void> {
  await minio.stop();
  rmSync(SCRATCH, { recursive: true, force: true });
}

// The bucket may hold gigabytes.
process.once("SIGINT", () => cleanUp().finally(() => process.exit(130)));

try {
  const unknown = OPTIONS.sections.find((name) => !SECTIONS.has(name));
  if (unknown) throw new Error(`There is no section "${unknown}". Choose from ${[...SECTIONS.keys()]}.`);
  printSetting();
  for (const [name, section] of SECTIONS) {
    if (OPTIONS.sections.length > 0 && !OPTIONS.sections.includes(name)) continue;
    const started = performance.now();
    // One failed check should not cost the rest of a long run.
    await section().catch((error) => {
      console.error(error);
      console.log(`\n**The ${name} section failed.**`);
      process.exitCode = 1;
    });
    console.error(`[${name} took ${Math.round((performance.now() - started) / 1000)} s]`);
  }
  printAgreement();
} finally {
  await cleanUp();
}
