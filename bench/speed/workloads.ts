import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { Variant } from "../../lib/settings.ts";
import { count } from "./markdown.ts";
import { run } from "./measure.ts";
import { CACHE, OPTIONS, SCRATCH } from "./options.ts";
import { PYTHON } from "./python.ts";

export interface Workload {
  shape: "numbers" | "categories" | "text" | "chinese" | "mail";
  rows: number;
  classes: number;
  columns: number;
  /** Other parts hold other rows of the same population. */
  part?: number;
}

export const scaled = (rows: number) => Math.max(Math.min(rows, 500), Math.round(rows * OPTIONS.scale));

export const NUMBERS: Workload = { shape: "numbers", rows: scaled(1e6), classes: 5, columns: 20 };
export const CATEGORIES: Workload = { shape: "categories", rows: scaled(1e6), classes: 5, columns: 15 };
/** 100 MB. */
export const TEXT: Workload = { shape: "text", rows: scaled(130_000), classes: 20, columns: 1 };
export const MAIL: Workload = { shape: "mail", rows: Math.min(6_046, scaled(6_046)), classes: 2, columns: 1 };

export const isText = ({ shape }: Workload) => shape !== "numbers" && shape !== "categories";

export function textbookVariant(workload: Workload): Variant {
  if (isText(workload)) return "multinomial";
  return workload.shape === "numbers" ? "gaussian" : "categorical";
}

export function titleOf(workload: Workload): string {
  const { shape, rows, columns, classes } = workload;
  const nouns = { text: "texts", chinese: "Chinese texts", mail: "mails" } as Record<string, string>;
  return `${count(rows)} ${nouns[shape] ?? `× ${count(columns)} ${shape}`}, ${classes} classes`;
}

const GENERATOR = join(import.meta.dirname, "workloads.py");
/** A changed generator never meets its older files. */
const FOLDER = join(
  CACHE,
  `data-${createHash("sha256").update(readFileSync(GENERATOR)).digest("hex").slice(0, 8)}`,
);

/** The workload's file, which is written on first use. */
export async function fileOf(workload: Workload, format = "csv"): Promise<string> {
  const { shape, rows, columns, classes, part = 0 } = workload;
  const name = `${[shape, rows, columns, classes, part].join("-")}.${format}`;
  const path = join(FOLDER, name);
  if (!existsSync(path)) {
    await run([PYTHON, GENERATOR, join(SCRATCH, name), JSON.stringify(workload)]);
    mkdirSync(FOLDER, { recursive: true });
    renameSync(join(SCRATCH, name), path);
  }
  return path;
}

/** A batch of rows that training has not seen; mail has no others, so its rows are a sample. */
export async function questionsOf(workload: Workload) {
  const rows = workload.shape === "mail" ? 300 : 1_000;
  const lines = readFileSync(await fileOf({ ...workload, rows, part: 1 }, "jsonl"), "utf8").trimEnd();
  const records = lines.split("\n").map((line) => JSON.parse(line));
  return {
    instances: records.map(({ label: _, ...cells }): object => cells),
    labels: records.map(({ label }): string => label),
  };
}
