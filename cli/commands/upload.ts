import { openAsBlob } from "node:fs";
import { basename, resolve } from "node:path";
import { blob } from "node:stream/consumers";
import pMap from "p-map";
import { BayesError, quote } from "../../lib/errors.ts";
import { selectFiles } from "../../lib/formats/select.ts";
import { checkModelName, SETTINGS_FILE } from "../../lib/service/keys.ts";
import { filesUnder, isFolder } from "../files/folders.ts";
import { readSettingsFile } from "../files/settings.ts";
import { openSource } from "../files/sources.ts";
import { connect } from "../remote/connect.ts";
import { notify, printJson } from "../terminal/output.ts";
import { counted } from "../terminal/text.ts";
import { awaitResult, type WaitOptions } from "./wait.ts";

interface UploadOptions extends WaitOptions {
  as?: string;
  settings?: string;
  wait?: boolean;
}

const CONCURRENT_UPLOADS = 8;

export async function upload(model: string, inputs: string[], options: UploadOptions): Promise<void> {
  checkModelName(model);
  const files = nameFiles(inputs, options);
  const settingsPath = options.settings ?? files.get(SETTINGS_FILE);
  files.delete(SETTINGS_FILE);
  const settings = settingsPath === undefined ? undefined : await readSettingsFile(settingsPath);

  const connection = await connect(options, { create: true });
  // First, so that no version is trained on these files under the old settings.
  if (settings) await connection.client.putSettings(model, settings);
  await pMap(files, async ([name, path]) => connection.upload(model, name, await contentOf(path)), {
    concurrency: CONCURRENT_UPLOADS,
  });
  notify(`Uploaded ${counted(files.size, "file")}${settings ? " and the settings" : ""} to ${model}`);
  if (options.wait) await awaitResult(connection, model, options);
  else if (options.json) printJson({ model, files: [...files.keys()] });
}

/** An upload must state its size first, so a pipe is read into memory. */
async function contentOf(path: string): Promise<Blob> {
  const source = openSource(path);
  const content = source.size === undefined ? await blob(source.open()) : await openAsBlob(path);
  // What a failed export leaves; it must not replace the last good one.
  if (content.size === 0)
    throw new BayesError("no_data", "it is empty, and was not uploaded.", { file: source.name });
  return content;
}

/** Each name in the dataset, with the path of the file to store under it. */
function nameFiles(inputs: string[], { as }: UploadOptions): Map<string, string> {
  const refuse = (message: string) => new BayesError("invalid_request", message);
  if (as !== undefined) {
    if (inputs.length > 1 || isFolder(inputs[0])) throw refuse("--as names a single file.");
    return new Map([[as, inputs[0]]]);
  }
  if (inputs.includes("-"))
    throw refuse("standard input needs a name to be stored under. Add --as NAME.csv.");

  const files = new Map<string, string>();
  for (const input of inputs) {
    const prefix = inputs.length > 1 ? `${basename(resolve(input))}/` : "";
    const found = isFolder(input) ? dataUnder(input, prefix) : [{ name: basename(input), path: input }];
    for (const { name, path } of found) {
      if (files.has(name))
        throw refuse(`${files.get(name)} and ${path} would both be stored as ${quote(name)}. Rename one.`);
      files.set(name, path);
    }
  }
  if (files.size === 0) throw refuse(`there is no data file in ${inputs.join(", ")}.`);
  return files;
}

/** Only what training would read leaves this machine: not `.env`, nor `.git`. */
function dataUnder(folder: string, prefix: string) {
  const all = filesUnder(folder);
  const { read, unread } = selectFiles(all, {});
  for (const { name, reason } of unread) notify(`Note: ${prefix}${name} was not uploaded: ${reason}`);
  return [
    ...all.filter(({ name }) => name === SETTINGS_FILE),
    ...read.map(({ name, path }) => ({ name: prefix + name, path })),
  ];
}
