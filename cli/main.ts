#!/usr/bin/env node
import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { addFileCommands } from "./program/file-commands.ts";
import { addServiceCommands } from "./program/service-commands.ts";
import { reportFailure } from "./terminal/failure.ts";
import { printable } from "./terminal/text.ts";

// The reader has what it wanted, as with `bayes predict … | head`.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit(0);
  reportFailure(error);
  process.exit(1);
});
// Notices are not worth a result.
process.stderr.on("error", () => {});

const program = new Command("bayes")
  .description("Train a classifier on labelled files, and serve it over HTTP.")
  .version(manifest.version)
  .showHelpAfterError("(add --help for the options and examples)")
  .configureOutput({ outputError: (text, write) => write(text.split("\n").map(printable).join("\n")) })
  .addHelpText(
    "after",
    `
Examples:
  bayes train tickets.csv --label team --out model.json
  bayes predict model.json new-tickets.csv > scored.csv
  bayes serve --store .bayes
  bayes upload tickets tickets.csv --wait
  bayes ask tickets "I was charged twice"`,
  );
addFileCommands(program.commandsGroup("On files:"));
addServiceCommands(program.commandsGroup("On a service, local or deployed:"));

program.commandsGroup("More:").helpCommand(true);

program.parseAsync().catch((error) => {
  reportFailure(error);
  process.exitCode = 1;
});
