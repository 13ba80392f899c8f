import { readFile } from "node:fs/promises";
import getPort from "get-port";
import { expect, it, onTestFinished } from "vitest";
import { createTrainHandler } from "../../functions/train.ts";
import { packageStack } from "../../scripts/packaged.ts";
import { startServer, TOOLS } from "../../scripts/tools.ts";
import { startFauxqs } from "../support/fauxqs.ts";

const CLIENT = `${TOOLS}/runtime-client/node_modules/aws-lambda-ric/index.mjs`;
const freeAddress = async () => `127.0.0.1:${await getPort({ host: "127.0.0.1" })}`;

it("answers from the packaged zip under AWS's runtime client and emulator", async () => {
  const [stack, aws] = await Promise.all([packageStack(), startFauxqs()]);
  onTestFinished(() => Promise.all([stack.remove(), aws.stop()]));
  const { bucket, store } = await aws.createStore();
  await store.put(
    "datasets/weather/weather.csv",
    await readFile(new URL("../../examples/datasets/weather/weather.csv", import.meta.url)),
  );
  await createTrainHandler({ store, queue: (await aws.createQueue()).queue })({});

  const address = await freeAddress();
  const folder = await stack.unzip("predict");
  const { Handler } = stack.template.Resources.PredictLambdaFunction.Properties;
  // Without both addresses the emulator listens on every interface.
  const addresses = [
    "--runtime-interface-emulator-address",
    address,
    "--runtime-api-address",
    await freeAddress(),
  ];
  onTestFinished(
    await startServer("aws-lambda-rie", [...addresses, process.execPath, CLIENT, Handler], {
      readyUrl: `http://${address}/`,
      cwd: folder,
      env: { ...aws.env, BUCKET: bucket, LAMBDA_TASK_ROOT: folder },
    }),
  );

  async function predict(model: string) {
    const body = JSON.stringify({ instances: [{ Görünüm: "Bulutlu", Nem: "Normal" }] });
    const event = {
      version: "2.0",
      routeKey: "POST /models/{model}/predict",
      pathParameters: { model },
      body,
    };
    const reply = await fetch(`http://${address}/2015-03-31/functions/function/invocations`, {
      method: "POST",
      body: JSON.stringify(event),
    });
    return reply.json();
  }
  const cold = await predict("weather");
  expect(cold).toMatchObject({ statusCode: 200 });
  expect(JSON.parse(cold.body).predictions).toMatchObject([{ label: "Evet" }]);
  expect(await predict("weather")).toEqual(cold);
  expect(await predict("absent")).toMatchObject({ statusCode: 404 });
});
