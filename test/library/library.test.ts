import { runInNewContext } from "node:vm";
import { parse } from "csv-parse/sync";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { evaluate, loadClassifier, train } from "../../library/index.ts";
import { ROOT } from "../../scripts/bundle-options.ts";
import { read, train as trainFile, WEATHER } from "../train/training.ts";

const rowsOf = (text) => parse(text, { columns: true, cast: true });

test("rows in memory give the model that their file gives", async () => {
  const file = read("test/golden/iris-train.csv");
  const { artifact, classifier } = await train(rowsOf(file));
  expect(artifact).toBe((await trainFile(file)).artifact);
  const asked = rowsOf(read("test/golden/iris-test.csv"));
  expect(loadClassifier(artifact).classify(asked)).toEqual(classifier.classify(asked));
  expect((await evaluate(classifier, asked)).accuracy).toBeGreaterThan(0.9);
});

test("bad rows and settings are named", async () => {
  await expect(train([{ x: 1, label: "a" }, "text"])).rejects.toThrow(/^rows, line 2: /);
  await expect(train(rowsOf(WEATHER), { varient: "auto" })).rejects.toThrow(/Did you mean "variant"/);
});

test("it trains and predicts with nothing of Node's", async () => {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: ["library/index.ts"],
    bundle: true,
    platform: "browser",
    globalName: "bayes",
    write: false,
  });
  const program = `${outputFiles[0].text}
    bayes.train(${JSON.stringify(rowsOf(read("examples/datasets/tickets/tickets.csv")))})
      .then(({ artifact }) => artifact)`;
  const artifact = await runInNewContext(program, { TextEncoder, TextDecoder, atob, btoa });
  expect(artifact).toBe((await trainFile(read("examples/datasets/tickets/tickets.csv"))).artifact);
});
