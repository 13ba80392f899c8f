import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { OPTIONS, SCRATCH, scaledSeconds } from "./options.ts";
import { PYTHON } from "./python.ts";

export interface Cost {
  seconds: number;
  peakBytes: number;
}

/** Holds what the last command printed. */
export const OUTPUT = join(SCRATCH, "output");

/** Runs a whole process. */
export async function run(command: string[]): Promise<Cost> {
  const output = openSync(OUTPUT, "w");
  const child = spawn(PYTHON, ["-S", join(import.meta.dirname, "rusage.py"), ...command], {
    stdio: ["ignore", output, "pipe", "pipe"],
  });
  closeSync(output);
  const [errors, usage] = [2, 3].map((descriptor) => text(child.stdio[descriptor] as Readable));
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`${command.join(" ")} failed:\n${await errors}`);
  const { wall, cpu, peakBytes } = JSON.parse(await usage);
  return { seconds: OPTIONS.cpu ? cpu : wall, peakBytes };
}

/** The JSON with which the last command ended; a handler's log lines come before it. */
export function lastResult() {
  return JSON.parse(readFileSync(OUTPUT, "utf8").trimEnd().split("\n").at(-1) ?? "");
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Gives each trial its turn, round after round, so that a slow spell falls on all alike; returns the median
 * of each figure. A trial that has used up `budget` seconds sits out the remaining rounds.
 */
export async function interleave<Figures extends { [Name in keyof Figures]: number }>(
  trials: (() => Promise<Figures>)[],
  { rounds, budget }: { rounds: number; budget: number },
): Promise<Figures[]> {
  const samples = trials.map((): Figures[] => []);
  const spent = trials.map(() => 0);
  for (let round = 0; round < rounds; round++) {
    for (const [index, trial] of trials.entries()) {
      if (spent[index] >= scaledSeconds(budget)) continue;
      const started = performance.now();
      samples[index].push(await trial());
      spent[index] += (performance.now() - started) / 1000;
    }
  }
  return samples.map((taken) => {
    const medians = { ...taken[0] };
    for (const name in medians) Object.assign(medians, { [name]: median(taken.map((one) => one[name])) });
    return medians;
  });
}
