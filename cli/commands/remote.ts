import type { BayesClient } from "../../client/client.ts";
import { BayesError, quote } from "../../lib/errors.ts";
import { connect, type TargetOptions } from "../remote/connect.ts";
import { notify, print, printJson } from "../terminal/output.ts";
import { statusLines, versionLines } from "../terminal/status-view.ts";
import { table } from "../terminal/table.ts";

export async function status(model: string | undefined, options: TargetOptions): Promise<void> {
  const { client } = await connect(options);
  if (model !== undefined) {
    const reply = await client.status(model);
    return options.json ? printJson(reply) : print(statusLines(reply));
  }
  const { models } = await client.models();
  if (options.json) return printJson({ models });
  if (models.length === 0) return notify("There are no models yet. Make one with: bayes upload MODEL FILE");
  const rows = models.map((one) => [one.model, one.state, one.version ?? "-"]);
  print(table([["Model", "State", "Live version"], ...rows], "l"));
}

export async function versions(model: string, options: TargetOptions): Promise<void> {
  const reply = await (await connect(options)).client.versions(model);
  if (options.json) printJson(reply);
  else print(versionLines(reply.versions));
}

export async function rollback(
  model: string,
  version: string | undefined,
  options: TargetOptions,
): Promise<void> {
  const { client } = await connect(options);
  await client.setLive(model, version ?? (await versionBeforeLive(client, model)));
  const reply = await client.status(model);
  if (options.json) printJson(reply);
  else print(statusLines({ ...reply, report: null }));
}

async function versionBeforeLive(client: BayesClient, model: string): Promise<string> {
  const { versions } = await client.versions(model);
  const live = versions.findIndex((one) => one.live);
  if (live >= 0 && live + 1 < versions.length) return versions[live + 1].version;
  throw new BayesError(
    "version_not_found",
    `${quote(model)} has no version before a live one. See: bayes versions ${model}`,
  );
}
