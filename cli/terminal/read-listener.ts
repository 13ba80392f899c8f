import type { Settings } from "../../lib/settings.ts";
import { tooManyBadRows } from "../../lib/train/counting/table-counter.ts";
import type { ReadListener } from "../../lib/values/row-batch.ts";
import { notify } from "./output.ts";

/** Tells the user of all that reading passes over, and stops at one unreadable row too many. */
export function announcingListener(file: string, { maxBadRows = 0 }: Settings): ReadListener {
  let badRows = 0;
  return {
    badRow(error) {
      if (++badRows > maxBadRows) throw tooManyBadRows(error, maxBadRows);
      notify(`Skipped ${error.message}`);
    },
    notice: (message, line) =>
      notify(`Note: ${file}${line === undefined ? "" : `, line ${line}`}: ${message}`),
  };
}
