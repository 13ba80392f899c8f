import { LIMITS } from "../limits.ts";
import type { FileBatch, Reading } from "./source.ts";
import { fieldTooLong, type TextWindow } from "./text-window.ts";

const COLUMNS = ["text", "label"];
const TABLE_LINES = 20;

/** A whole file as one row. */
export async function readDocument(window: TextWindow, label: string, reading: Reading): Promise<FileBatch> {
  await window.extend(LIMITS.fieldBytes + 1);
  if (window.end - window.start > LIMITS.fieldBytes) throw fieldTooLong(reading.file);
  const text = Buffer.from(window.bytes.buffer, window.start, window.end - window.start);
  if (looksLikeTable(text.toString("latin1", 0, 1 << 14))) {
    reading.listener.notice(
      "a .txt file in a folder is read as one document. If it is a table, rename it to .csv.",
    );
  }
  const bytes = new Uint8Array(Buffer.concat([text, Buffer.from(label)]));
  const bounds = Int32Array.of(0, text.length, text.length, bytes.length);
  return { columns: COLUMNS, rows: 1, bytes, bounds, lines: Uint32Array.of(1) };
}

function looksLikeTable(text: string): boolean {
  const lines = text.split("\n", TABLE_LINES);
  if (lines.length < TABLE_LINES / 2) return false;
  return ["\t", ",", ";", "|"].some((delimiter) => {
    const width = lines[0].split(delimiter).length;
    return width > 1 && lines.slice(0, -1).every((line) => line.split(delimiter).length === width);
  });
}
