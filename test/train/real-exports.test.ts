import { describe, expect, test } from "vitest";
import { codes, evenly, measurements, messages, qualityOn, TABLE, TEXT } from "./data.ts";
import { csv, randomSource, times, train } from "./training.ts";

describe("repeated rows", () => {
  test("a record whose age changes from export to export is held out with its other exports", async () => {
    const header = ["id", "days_open", ...TEXT];
    const rows = messages(1, 700, evenly);
    const exported = (day) =>
      csv(
        header,
        rows.slice(0, 100 * day).map((cells, row) => [1000 + row, day - Math.floor(row / 100), ...cells]),
      );
    const [all, last] = [await train(times(7, (day) => exported(day + 1))), await train(exported(7))];
    expect(Math.abs(all.report.accuracy - last.report.accuracy)).toBeLessThan(0.04);
    const fresh = csv(TEXT, messages(2, 2000, evenly));
    expect((await qualityOn(all, fresh)).logLoss).toBeLessThan((await qualityOn(last, fresh)).logLoss + 0.02);
  });

  test("thirty exports, or a weight of twenty on every row, give the model of one", async () => {
    const rows = messages(3, 100, evenly);
    const once = await train(csv(TEXT, rows));
    const thirty = await train(times(30, () => csv(TEXT, rows)));
    const weighted = await train(
      csv(
        ["w", ...TEXT],
        rows.map((cells) => [20, ...cells]),
      ),
      { weight: "w" },
    );
    for (const other of [thirty, weighted]) expect(other.ask(rows[0][0])).toEqual(once.ask(rows[0][0]));
  });

  test("a text that really recurs keeps its weight, and outvotes a slip", async () => {
    const rows = [
      ...messages(4, 200, evenly),
      ...times(300, () => ["reset my password", "ham"]),
      ["reset my password", "spam"],
    ];
    const { ask, report, classifier } = await train(csv(TEXT, rows));
    expect(classifier.describe().classes[0].prior).toBeCloseTo(400 / 501, 2);
    expect(ask("reset my password").probabilities.ham).toBeGreaterThan(0.9);
    expect(report.doubtful[0]).toMatchObject({ line: 502, label: "spam" });
  });

  test("a summed-up table gives what its rows give", async () => {
    const counts = [
      ["p", "A", 300],
      ["p", "B", 100],
      ["q", "A", 50],
      ["q", "B", 150],
    ];
    const { ask } = await train(csv(["x", "label", "n"], counts), { weight: "n" });
    expect(ask({ x: "p" }).probabilities.A).toBeCloseTo(0.75, 1);
    expect(ask({ x: "q" }).probabilities.A).toBeCloseTo(0.25, 1);
  });
});

describe("columns", () => {
  const labelled = (name, count, cellOf) =>
    csv(
      [name, "x", "label"],
      times(count, (row) => [cellOf(row, row % 2), (row * 7919) % 13, "AB"[row % 2]]),
    );

  test.each(["Y", 1, true])("%s beside blanks is a flag", async (mark) => {
    const { ask } = await train(
      labelled("vpn", 400, (row, label) => (label !== Number(row % 20 < 2) ? String(mark) : "")),
    );
    expect(ask({ vpn: mark, x: 1 }).probabilities.B).toBeCloseTo(0.9, 1);
    expect(ask({ x: 1 })).toMatchObject({ missing: ["vpn"], probabilities: { B: expect.closeTo(0.1, 1) } });
  });

  const moment = (row) => new Date(1.7e12 + row * 37_001_000);
  const [iso, utc] = [(row) => moment(row).toISOString(), (row) => moment(row).toUTCString().split(" ")];
  test.each([
    ["a", (row) => `${iso(row).slice(0, 10)} ${iso(row).slice(11, 19)} +0000 UTC`],
    ["b", (row) => `${utc(row)[1]}/${utc(row)[2]}/24 ${iso(row).slice(11, 16)} PM`],
    ["c", (row) => `${utc(row)[2]} ${utc(row)[1]} ${utc(row)[4]}`],
    ["d", (row) => `${utc(row).slice(1, 4).join("/")}:${utc(row)[4]} +0000`],
    ["e", (row) => moment(row).toString()],
    ["f", (row) => moment(row).toUTCString()],
    ["g", (row) => moment(row).getTime() * 1000],
    ["received", (row) => 45_000 + row / 7],
    ["order_number", (row) => 100_000 + 7 * row],
  ])("times and serial numbers are not memorised: %s", async (name, cellOf) => {
    const { report } = await train(labelled(name, 60, cellOf), { variant: "gaussian" });
    expect(report.columns[0]).toMatchObject({ name, kind: "ignored" });
  });

  test("tags are words, and many numeric codes are learned one by one", async () => {
    const random = randomSource(5);
    const tag = (label) =>
      `${random.pick([..."bcdfgh"])}${random.pick(label ? ["ar", "er", "ir"] : ["ar", "or", "ur"])}`;
    const tagged = await train(labelled("tags", 600, (_, label) => times(3, () => tag(label)).join("|")));
    expect(tagged.report.columns[0].kind).toBe("text");
    const merchants = await train(labelled("merchant", 8000, (_, label) => 2 * random.below(750) + label));
    expect(merchants.report.accuracy).toBeGreaterThan(0.95);
  });

  test("a giveaway column is found though it has blanks", async () => {
    const rows = measurements(6, 400).map((cells, row) => [row % 20 ? `agent ${cells[4]}` : "", ...cells]);
    expect(codes(await train(csv(["assignee", ...TABLE], rows)))).toContain("label_leak");
  });
});

test("random labels on a few texts are not reported as learned", async () => {
  let total = 0;
  for (let seed = 0; seed < 8; seed++)
    total += (await train(csv(TEXT, messages(seed, 100, evenly, 0)))).report.accuracy;
  expect(total / 8).toBeLessThan(0.55);
});

test("minPrecision allows for what one mistake weighs under rare priors", async () => {
  const random = randomSource(7);
  const rows = (count, isFraud) =>
    times(count, (row) => [(random.normal() + 3 * isFraud(row)).toFixed(3), isFraud(row) ? "fraud" : "ok"]);
  const stream = rows(10_000, (row) => Number(row % 100 === 0));
  const flagged = [];
  for (let round = 0; round < 5; round++) {
    const { classifier } = await train(
      csv(
        ["x", "label"],
        rows(1000, (row) => row % 2),
      ),
      { priors: { fraud: 0.01 }, minPrecision: 0.9 },
    );
    classifier.classify(stream.map(([x]) => ({ x }))).forEach(({ label, abstain }, row) => {
      if (label === "fraud" && !abstain) flagged.push(stream[row][1]);
    });
  }
  expect(flagged.filter((label) => label === "fraud").length / flagged.length).toBeGreaterThan(0.87);
});
