import { type Command, Option } from "commander";
import { addSettingFlags } from "./setting-flags.ts";

export const examples = (...lines: string[]) => `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;

/** Each command's code is loaded when it runs, to keep start-up short. */
export function addFileCommands(program: Command): void {
  const train = program
    .command("train")
    .description("Train a model, and report how good it is")
    .argument("<files...>", "labelled files or folders; - for standard input")
    .requiredOption("-o, --out <model.json>", "where to save the model")
    .option("--report <report.json>", "save the full report too")
    .option("--json", "print the full report as JSON")
    .addHelpText(
      "after",
      examples(
        "bayes train tickets.csv --label team --out model.json",
        "bayes train exports/ --out model.json --report report.json",
        "bayes train mail/ --out model.json        # mail/spam/*.txt, mail/ham/*.txt",
        "bayes train - --header label,text --delimiter tab --out model.json < sms.tsv",
      ),
    )
    .action(async (files, options) => (await import("../commands/train.ts")).train(files, options));
  addSettingFlags(train, "train");

  const predict = program
    .command("predict")
    .description("Classify each row of a file")
    .argument("<model.json>", "a trained model")
    .argument("<file>", "the rows; - for standard input")
    .addOption(new Option("--format <format>", "of the output").choices(["csv", "jsonl"]).default("csv"))
    .option("--explain", "add what weighed for and against each answer")
    .addHelpText(
      "after",
      examples(
        "bayes predict model.json new.csv > scored.csv",
        `echo '{"text": "I was charged twice"}' | bayes predict model.json - --format jsonl --explain`,
      ),
    )
    .action(async (model, file, options) =>
      (await import("../commands/predict.ts")).predict(model, file, options),
    );
  addSettingFlags(predict, "predict");

  const evaluate = program
    .command("evaluate")
    .description("Measure a model on labelled rows")
    .argument("<model.json>", "a trained model")
    .argument("<file>", "a labelled file or folder; - for standard input")
    .option("--json", "print every figure as JSON")
    .addHelpText(
      "after",
      examples(
        "bayes evaluate model.json test.csv",
        "bayes evaluate model.json test.csv --json | jq .accuracy",
      ),
    )
    .action(async (model, file, options) =>
      (await import("../commands/evaluate.ts")).evaluateFile(model, file, options),
    );
  addSettingFlags(evaluate, "evaluate");

  program
    .command("inspect")
    .description("Show a model's columns, classes and probability tables")
    .argument("<model.json>", "a trained model")
    .option("--json", "print them as JSON")
    .addHelpText("after", examples("bayes inspect model.json"))
    .action(async (model, options) => (await import("../commands/inspect.ts")).inspect(model, options));
}
