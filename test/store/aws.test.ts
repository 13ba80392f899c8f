import { afterAll, describe, expect, it } from "vitest";
import { S3Store } from "../../lib/store/s3-store.ts";
import { s3UploadSigner } from "../../lib/store/s3-uploads.ts";
import { SqsQueue } from "../../lib/store/sqs-queue.ts";
import { startFauxqs } from "../support/fauxqs.ts";
import { storeContract } from "./contract.ts";

const aws = await startFauxqs();
afterAll(aws.stop);

describe("the contract", () => storeContract(async () => (await aws.createStore()).store));

it("does not take a missing bucket for an empty one", async () => {
  await expect(new S3Store("absent", aws.s3).get("k")).rejects.toMatchObject({ name: "NoSuchBucket" });
});

it("signs no form whose key the uploader could choose", async () => {
  await expect(s3UploadSigner("bucket", aws.s3)(`datasets/m/\${filename}`, 1)).rejects.toThrow(
    "Rename the file",
  );
});

it("sends a message now, or later by a delay that SQS accepts", async () => {
  const { url, receive } = await aws.createQueue();
  const queue = new SqsQueue(url, aws.sqs);
  await queue.send("much later", { delaySeconds: 5_000 });
  await queue.send("later", { delaySeconds: 600.5 });
  await queue.send("şimdi");
  expect((await receive()).Records.map((record) => record.body)).toEqual(["şimdi"]);
});
