/**
 * Stands in for Lambda's runtime: invoke BUNDLE EVENTS [SECONDS]. EVENTS is a file of groups of events.
 * Prints the first event's result or, given SECONDS, each group's seconds a call after as long a warm-up.
 */
import { readFileSync } from "node:fs";

const [bundle, file, seconds] = process.argv.slice(2);
const { handler } = require(bundle);
const groups: object[][] = JSON.parse(readFileSync(file, "utf8"));
const context = { awsRequestId: "bench", getRemainingTimeInMillis: () => 900_000 };

async function secondsPerCall(events: object[]): Promise<number> {
  const started = performance.now();
  for (let calls = 1; ; calls++) {
    const { statusCode, body } = await handler(events[calls % events.length], context);
    if (statusCode !== 200) throw new Error(body);
    const elapsed = (performance.now() - started) / 1000;
    if (elapsed >= Number(seconds)) return elapsed / calls;
  }
}

async function run() {
  const first = await handler(groups[0][0], context);
  if (seconds === undefined) return first;
  const timings = [];
  for (const events of groups) {
    await secondsPerCall(events);
    timings.push(await secondsPerCall(events));
  }
  return timings;
}

// The answer ends the measurement: a runtime would now be frozen, not shut down.
run().then((result) => process.stdout.write(`${JSON.stringify(result)}\n`, () => process.exit(0)));
