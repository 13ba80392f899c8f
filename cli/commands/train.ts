import { tableOf } from "../../lib/service/folder.ts";
import { trainTables } from "../../lib/train/train.ts";
import { findDataset } from "../files/dataset.ts";
import { checkOutputs, save } from "../files/outputs.ts";
import { gatherSettings } from "../files/settings.ts";
import { rereadable } from "../files/sources.ts";
import type { SettingFlags } from "../program/setting-flags.ts";
import { notify, print, printJson } from "../terminal/output.ts";
import { withProgress } from "../terminal/progress.ts";
import { reportLines } from "../terminal/report-view.ts";

interface TrainOptions extends SettingFlags {
  out: string;
  report?: string;
  json?: boolean;
}

export async function train(inputs: string[], options: TrainOptions): Promise<void> {
  const settings = await gatherSettings(options, inputs);
  await checkOutputs(
    [options.out, options.report].filter((path) => path !== undefined),
    options.settings === undefined ? inputs : [...inputs, options.settings],
  );
  const dataset = findDataset(inputs, settings);
  const sources = await Promise.all(dataset.sources.map(rereadable));
  const fitted = await withProgress(
    sources,
    (track) =>
      trainTables(
        sources.map((source) => tableOf(track(source), settings)),
        settings,
      ),
    { afterwards: "fitting" },
  );
  const report = { ...fitted.report, warnings: [...fitted.report.warnings, ...dataset.warnings] };

  // The model is written last, so that it changes only when the command succeeds.
  if (options.report !== undefined) await save(options.report, `${JSON.stringify(report, null, 2)}\n`);
  await save(options.out, fitted.artifact);
  if (options.json) printJson(report);
  else print(reportLines(report));
  notify(`Saved the model as ${options.out}`);
}
