// `npm start`: serves the bundled examples from a local folder. Takes --store DIR and --port N.
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { startService } from "../cli/serve/service.ts";
import { reportFailure } from "../cli/terminal/failure.ts";
import { print } from "../cli/terminal/output.ts";
import { BayesClient } from "../client/client.ts";

const USUAL_PORT = 3000;
const QUESTIONS = {
  tickets: "I was charged twice, please refund me",
  weather: { Görünüm: "Bulutlu", Nem: "Normal" },
  iris: { "petal length (cm)": 4.4, "petal width (cm)": 1.3 },
};

/** Once for each store: after that the files are the user's, to change or delete. */
function copyExamples(store: string): void {
  const marker = join(store, ".examples-copied");
  if (existsSync(marker)) return;
  for (const model of Object.keys(QUESTIONS)) {
    const target = join(store, "datasets", model);
    const options = { recursive: true, preserveTimestamps: true };
    if (!existsSync(target)) cpSync(join(import.meta.dirname, "datasets", model), target, options);
  }
  writeFileSync(marker, "");
}

async function start(): Promise<void> {
  const options = { store: { type: "string", default: ".bayes" }, port: { type: "string" } } as const;
  const { store, port } = parseArgs({ options }).values;
  copyExamples(store);
  const url = await startService(store, Number(port ?? USUAL_PORT)).catch((error) => {
    if (error.code !== "conflict" || port !== undefined) throw error;
    return startService(store, 0);
  });

  const client = new BayesClient({ url });
  const lines = [
    "",
    `Serving ${store} at ${url}`,
    "Open that address in a browser for the console.",
    "",
    "Or try, in another terminal:",
  ];
  for (const [model, instance] of Object.entries(QUESTIONS)) {
    // The user may have changed or deleted this example; only a request that works is shown.
    const works = await client
      .waitForTraining(model)
      .then(() => client.predict(model, [instance]))
      .catch(() => false);
    const body = JSON.stringify({ instances: [instance] });
    if (works)
      lines.push(`  curl ${url}/models/${model}/predict -H 'content-type: application/json' -d '${body}'`);
  }
  lines.push(`  curl ${url}/models`, "");
  print([
    ...lines,
    `A labelled file in ${join(store, "datasets", "MODEL")} trains that model. Ctrl-C stops.`,
  ]);
}

await start().catch((error) => {
  reportFailure(error);
  process.exit(1);
});
