import { expect, it } from "vitest";
import { createS3Client } from "../../lib/store/s3-client.ts";
import { S3Store } from "../../lib/store/s3-store.ts";
import { PreconditionFailed } from "../../lib/store/store.ts";
import { collect, text } from "./contract.ts";
import { cut, failure, scriptedServer, stalled, whole } from "./scripted-server.ts";

/** A store on the default client. */
async function scripted(...replies) {
  const { endpoint, requests } = await scriptedServer(replies);
  return { store: new S3Store("bucket", createS3Client({ endpoint })), requests };
}

const listing = (contents: string) => whole(`<ListBucketResult>${contents}</ListBucketResult>`);

it.each([
  ["is cut", cut],
  ["stalls", stalled],
])("takes up a body that %s where it broke, from the same content", async (_, broken) => {
  const { store, requests } = await scripted(broken("0123"), whole("456789"));
  expect(text(await collect(store.stream("k", { ifMatch: "tag" })))).toBe("0123456789");
  expect(requests[1].range).toMatch(/^bytes=4-$/);
  expect(requests[1]["if-match"]).toBe('"tag"');
});

it("gives up on a body that never brings a byte", async () => {
  const { store, requests } = await scripted(cut(""));
  await expect(store.get("k")).rejects.toMatchObject({ code: "ECONNRESET" });
  expect(requests).toHaveLength(3);
});

it("never joins the halves of two contents", async () => {
  const replies = [cut("0123"), failure(412, "PreconditionFailed"), whole("new", "other")];
  const streaming = await scripted(...replies);
  await expect(collect(streaming.store.stream("k", { ifMatch: "tag" }))).rejects.toThrow(PreconditionFailed);
  const getting = await scripted(...replies);
  expect(await getting.store.get("k")).toEqual({ bytes: Buffer.from("new"), etag: "other" });
});

it("keeps a caller's deadline, before the headers and after", async () => {
  for (const reply of [() => {}, stalled("0123")]) {
    const { store, requests } = await scripted(reply);
    await expect(store.get("k", { signal: AbortSignal.timeout(200) })).rejects.toThrow(/abort/i);
    expect(requests.length).toBeLessThan(2);
  }
});

it.each([
  [409, "ConditionalRequestConflict"],
  [404, "NoSuchKey"],
])("takes a %i on a conditional write for a failed condition", async (status, code) => {
  const { store } = await scripted(failure(status, code));
  await expect(store.put("k", "x", { ifMatch: "tag" })).rejects.toThrow(PreconditionFailed);
  await expect(store.put("k", "x")).rejects.toMatchObject({ name: code });
});

it("retries a 503", async () => {
  const { store } = await scripted(failure(503, "SlowDown"), whole(""));
  expect(await store.put("k", "x")).toBe("tag");
});

it("tells a 403 for a missing key from a real refusal", async () => {
  const denied = failure(403, "AccessDenied");
  const missing = await scripted(denied, listing("<Contents><Key>k2</Key></Contents>"));
  expect(await missing.store.get("k")).toBeUndefined();
  for (const second of [listing("<Contents><Key>k</Key></Contents>"), denied]) {
    await expect((await scripted(denied, second)).store.get("k")).rejects.toMatchObject({
      name: "AccessDenied",
    });
  }
});

it("notices a failed deletion inside a 200", async () => {
  const { store } = await scripted(
    whole("<DeleteResult><Error><Key>k</Key><Code>AccessDenied</Code></Error></DeleteResult>"),
  );
  await expect(store.delete(["k"])).rejects.toThrow("Could not delete k: AccessDenied");
});
