import { once } from "node:events";
import { printable } from "./text.ts";

type Lines = string | readonly string[];

const join = (lines: Lines) => `${[lines].flat().map(printable).join("\n")}\n`;

/** A result, for people to read. */
export function print(lines: Lines): void {
  process.stdout.write(join(lines));
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2).split("\n"));
}

/** Progress, notices and errors. */
export function notify(lines: Lines): void {
  const clearProgress = process.stderr.isTTY ? "\r\x1b[K" : "";
  process.stderr.write(clearProgress + join(lines));
}

/** A result that holds users' cells: untouched in a file or pipe, escaped on a terminal. */
export async function printData(chunks: AsyncIterable<Uint8Array>): Promise<void> {
  const decoder = new TextDecoder();
  const forTerminal = (chunk: Uint8Array) =>
    decoder.decode(chunk, { stream: true }).split(/\r?\n/).map(printable).join("\n");
  for await (const chunk of chunks) {
    if (!process.stdout.write(process.stdout.isTTY ? forTerminal(chunk) : chunk)) {
      await once(process.stdout, "drain");
    }
  }
}
