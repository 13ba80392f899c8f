// Calls the tickets model through the client. For a deployed stack, set BAYES_URL.
import { BayesClient } from "../../client/client.ts";

const client = new BayesClient({ url: process.env.BAYES_URL ?? "http://127.0.0.1:3000" });
const { predictions } = await client.predict("tickets", ["I was charged twice, please refund me"]);
for (const { label, probability } of predictions) console.log(label, probability.toFixed(3));
