import { ListMultipartUploadsCommand } from "@aws-sdk/client-s3";
import { afterAll, describe, expect, it, vi } from "vitest";
import { QuickS3Reader } from "../../lib/store/quick-s3-reader.ts";
import { S3Store } from "../../lib/store/s3-store.ts";
import { s3UploadSigner } from "../../lib/store/s3-uploads.ts";
import { startMinio } from "../support/minio.ts";
import { storeContract, text } from "./contract.ts";

const minio = await startMinio();
afterAll(minio.stop);

// Unlike S3, this MinIO accepts If-Match on a key that is gone: https://github.com/minio/minio/issues/21526
describe("the contract", () =>
  storeContract(async () => (await minio.createStore()).store, { matchesAbsentKeys: true }));

it("lists and deletes a key that XML cannot carry", async () => {
  const { store } = await minio.createStore();
  await store.put("a\u0001b", "x");
  expect(await store.list("")).toMatchObject([{ key: "a\u0001b" }]);
  await store.delete(["a\u0001b"]);
  expect(await store.list("")).toEqual([]);
});

it("has the quick reader's signature accepted", async () => {
  const { bucket, store } = await minio.createStore();
  const key = "models/m/hava ılık+(1)*.json";
  const etag = await store.put(key, "x");
  vi.stubEnv("AWS_ENDPOINT_URL", minio.endpoint);
  const handOver = vi.spyOn(S3Store.prototype, "get");
  expect(await new QuickS3Reader(bucket).get(key)).toEqual({ bytes: Buffer.from("x"), etag });
  expect(handOver).not.toHaveBeenCalled();
  handOver.mockRestore();
  vi.unstubAllEnvs();
});

it("leaves no parts to pay for when a long stream fails", async () => {
  const { bucket, store } = await minio.createStore();
  async function* body() {
    for (let i = 0; i < 40; i++) yield Buffer.alloc(2 ** 20);
    throw new Error("a bad row");
  }
  await expect(store.putStream("k", body())).rejects.toThrow("a bad row");
  expect((await minio.s3.send(new ListMultipartUploadsCommand({ Bucket: bucket }))).Uploads ?? []).toEqual(
    [],
  );
});

it("signs a form for one key, up to one size", async () => {
  const { bucket, store } = await minio.createStore();
  const key = "datasets/m/hava ılık+1.csv";
  const { url, fields } = await s3UploadSigner(bucket, minio.s3)(key, 5);
  async function upload(content: string, changes = {}) {
    const body = new FormData();
    for (const [name, value] of Object.entries({ ...fields, ...changes })) body.set(name, value);
    body.set("file", new Blob([content]));
    return (await fetch(url, { method: "POST", body })).status;
  }
  expect(await upload("123456")).toBe(400);
  expect(await upload("12345", { key: "datasets/other/a.csv" })).toBe(403);
  expect(await store.list("")).toEqual([]);
  expect(await upload("12345")).toBe(204);
  expect(text((await store.get(key)).bytes)).toBe("12345");
});
