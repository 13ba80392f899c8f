// Run by .ci/check-package, type-checked, in a project that has installed the package.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { BayesError, type Prediction, train } from "serverless-bayes";
import { loadClassifier } from "serverless-bayes/classifier";
import { BayesClient } from "serverless-bayes/client";

const url = process.argv[2];
const question = "Please refund the double charge";

const rows = [1, 2, 3, 7, 8, 9].map((size) => ({ size, label: size < 5 ? "small" : "large" }));
assert.equal((await train(rows)).classifier.classify([{ size: 8 }])[0].label, "large");
// @ts-expect-error: the settings are typed.
await assert.rejects(train(rows, { variant: "magic" }), BayesError);

const [offline]: Prediction[] = loadClassifier(readFileSync("model.json", "utf8")).classify([question]);
const client = new BayesClient({ url });
await client.waitForTraining("tickets");
assert.deepEqual((await client.predict("tickets", [question])).predictions, [offline]);

const page = await (await fetch(url)).text();
const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)?.[1] ?? "no-script", url));
assert.match(script.headers.get("content-type") ?? "", /javascript/);
console.log("The library, the client and the console work as installed.");
