import { join } from "node:path";
import { ROOT } from "../../../scripts/bundle-options.ts";
import { duration, printTable } from "../markdown.ts";
import { interleave, run } from "../measure.ts";
import { SCRATCH } from "../options.ts";
import { COMMANDS } from "../rig.ts";

export async function start(): Promise<void> {
  const [data, model] = [join(ROOT, "examples/datasets/weather/weather.csv"), join(SCRATCH, "weather.json")];
  const commands = {
    "Node with nothing to do": [process.execPath, "-e", "0"],
    "`bayes --version`": [...COMMANDS.bayes, "--version"],
    "`bayes train`": [...COMMANDS.bayes, "train", data, "--out", model],
    "`bayes predict`": [...COMMANDS.bayes, "predict", model, data],
    "`bayes evaluate`": [...COMMANDS.bayes, "evaluate", model, data],
  };
  const trials = Object.values(commands).map((command) => () => run(command));
  const costs = await interleave(trials, { rounds: 9, budget: 10 });
  printTable(
    "Start-up",
    "On the 14 rows of the weather table, whole process. Median of 9 runs.",
    Object.keys(commands).map((Command, index) => ({ Command, Time: duration(costs[index].seconds) })),
  );
}
