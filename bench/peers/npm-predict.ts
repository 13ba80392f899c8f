/** A Lambda handler over npm-train.ts's model, whose name ends in the library's. */
import { GetObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { LIBRARIES, type Predict } from "./npm-libraries.ts";

const s3 = new S3Client();
let loaded: { version?: string; predict: Predict } | undefined;

async function load(model: string) {
  const stored = await s3.send(new GetObjectCommand({ Bucket: process.env.BUCKET, Key: `peers/${model}` }));
  const library = LIBRARIES[model.slice(model.lastIndexOf("-") + 1)];
  return { version: stored.ETag, predict: library.load((await stored.Body?.transformToString()) ?? "") };
}

export async function handler({ pathParameters, body }: { pathParameters: { model: string }; body: string }) {
  const { model } = pathParameters;
  loaded ??= await load(model);
  const predictions = [];
  for (const { text } of JSON.parse(body).instances) predictions.push(await loaded.predict(text));
  return {
    statusCode: 200,
    headers: { "content-type": "application/json; charset=utf-8" },
    body: JSON.stringify({ model, version: loaded.version, predictions }),
  };
}
