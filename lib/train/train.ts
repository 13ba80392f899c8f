import type { Settings } from "../settings.ts";
import type { Table } from "../values/row-batch.ts";
import { countTables } from "./count.ts";
import { type Fitted, fit } from "./fit.ts";
import { settle } from "./settle.ts";

/** Trains with no cache. */
export async function trainTables(tables: readonly Table[], settings: Settings): Promise<Fitted> {
  return fit(await settle((plan) => countTables(tables, settings, plan), settings), settings);
}
