import { GetObjectCommand } from "@aws-sdk/client-s3";
import { afterEach, expect, it, vi } from "vitest";
import { plainBucketUrl, QuickS3Reader } from "../../lib/store/quick-s3-reader.ts";
import { createS3Client } from "../../lib/store/s3-client.ts";
import { cut, failure, scriptedServer, stalled, whole } from "./scripted-server.ts";

afterEach(() => vi.unstubAllEnvs());

async function scripted(...replies) {
  const { endpoint, requests } = await scriptedServer(replies);
  vi.stubEnv("AWS_ENDPOINT_URL", endpoint);
  const senders = () => requests.map((headers) => (headers["amz-sdk-request"] ? "client" : "quick"));
  return { reader: new QuickS3Reader("bucket"), requests, senders };
}

const FOUND = { bytes: Buffer.from("0123456789"), etag: "tag" };
const found = whole("0123456789");

it("reads without the S3 client, signing with the role's session", async () => {
  vi.stubEnv("AWS_SESSION_TOKEN", "session");
  const { reader, requests, senders } = await scripted(found);
  expect([await reader.get("models/a b"), await reader.get("k")]).toEqual([FOUND, FOUND]);
  expect(senders()).toEqual(["quick", "quick"]);
  expect(requests[0].url).toBe("/bucket/models/a%20b");
  expect(requests[0]["x-amz-security-token"]).toBe("session");
  expect(requests[0].authorization).toContain("/us-east-1/s3/aws4_request");
});

it.each([
  ["a 503", failure(503, "SlowDown")],
  ["a dropped connection", (response) => response.destroy()],
  ["a cut body", cut("0123")],
])("hands over to the client after %s", async (_, fault) => {
  const { reader, senders } = await scripted(fault, found);
  expect([await reader.get("k"), await reader.get("k")]).toEqual([FOUND, FOUND]);
  expect(senders()).toEqual(["quick", "client", "client"]);
});

it("tells a missing key from a missing bucket", async () => {
  expect(await (await scripted(failure(404, "NoSuchKey"))).reader.get("k")).toBeUndefined();
  await expect((await scripted(failure(404, "NoSuchBucket"))).reader.get("k")).rejects.toMatchObject({
    name: "NoSuchBucket",
  });
});

it("keeps a caller's deadline, before the headers and after", async () => {
  for (const reply of [() => {}, stalled("0123")]) {
    const { reader, requests } = await scripted(reply);
    await expect(reader.get("k", { signal: AbortSignal.timeout(200) })).rejects.toThrow(/abort/i);
    expect(requests).toHaveLength(1);
  }
});

it.each(["us-east-1", "eu-central-2", "ap-southeast-7"])("has the client's address in %s", async (region) => {
  vi.stubEnv("AWS_ENDPOINT_URL", undefined);
  // This handler sends nothing.
  const handle = vi.fn().mockResolvedValue({ response: { statusCode: 200, headers: {} } });
  const client = createS3Client({ region, requestHandler: { handle } });
  await client.send(new GetObjectCommand({ Bucket: "my-bucket", Key: "k" })).catch(() => {});
  const { protocol, hostname, path } = handle.mock.calls[0][0];
  expect(`${plainBucketUrl("my-bucket", { AWS_REGION: region })}k`).toBe(`${protocol}//${hostname}${path}`);
});

it.each([
  ["my.bucket", { AWS_REGION: "us-east-1" }],
  ["bucket", {}],
  ["bucket", { AWS_REGION: "cn-north-1" }],
  ["bucket", { AWS_REGION: "us-iso-east-1" }],
  ["bucket", { AWS_REGION: "us-east-1", AWS_USE_FIPS_ENDPOINT: "true" }],
  ["bucket", { AWS_REGION: "us-east-1", AWS_ENDPOINT_URL_S3: "http://127.0.0.1:9" }],
])("leaves the address of %s under %o to the client", (bucket, env) => {
  expect(plainBucketUrl(bucket, env)).toBeUndefined();
});
