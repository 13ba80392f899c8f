import { describe, expect, test } from "vitest";
import { run } from "../cli/run.ts";

async function example(name, ...args) {
  const { code, stdout, stderr } = await run("sh", [`examples/textbook/${name}.sh`, ...args]);
  expect(code, stderr).toBe(0);
  const lines = stdout.split("\n");
  return {
    stdout,
    answers: lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line)),
    row: (title) =>
      lines
        .map((line) => line.trim().split(/ +/))
        .find(([first]) => first === title)
        ?.slice(1),
  };
}

const shown = (...numbers) => numbers.map((number) => number.toFixed(4));

function expectAnswer({ probabilities, explanation }, yes, no) {
  const joint = (label) => Math.exp(explanation.logJoint[label] ?? -Infinity);
  expect(joint("Evet")).toBeCloseTo(yes, 9);
  expect(joint("Hayır")).toBeCloseTo(no, 9);
  expect(probabilities.Evet).toBeCloseTo(yes / (yes + no), 9);
}

describe.concurrent("the textbook examples", () => {
  test("weather, without smoothing", async () => {
    const { answers, row } = await example("weather", "--alpha", "0");
    expect(["Güneşli", "Bulutlu", "Yağmurlu"].map(row)).toEqual([
      shown(2 / 9, 3 / 5),
      shown(4 / 9, 0),
      shown(3 / 9, 2 / 5),
    ]);
    expectAnswer(answers[0], 4 / 189, 0);
    expectAnswer(answers[1], 1 / 189, 18 / 875);
    expectAnswer(answers[2], 2 / 7, 1 / 7);
    expectAnswer(answers[3], 3 / 7, 1 / 14);
  });

  test("weather, with Laplace smoothing that spares the priors", async () => {
    const { answers, row, stdout } = await example("weather");
    expect(["Güneşli", "Bulutlu", "Yağmurlu"].map(row)).toEqual([
      shown(3 / 12, 4 / 8),
      shown(5 / 12, 1 / 8),
      shown(4 / 12, 3 / 8),
    ]);
    expect(stdout).toMatch(/Evet +0\.6429\n +Hayır +0\.3571/);
    expectAnswer(answers[0], 5 / 242, 5 / 2744);
    expect(answers[4].probabilities.Evet).toBeCloseTo(6 / 7, 9);
  });

  test("weather, with the priors smoothed too", async () => {
    const { answers } = await example("weather", "--settings", "smoothed-priors.json");
    expect(answers[4].probabilities.Evet).toBeCloseTo(5 / 6, 9);
  });

  test("Bernoulli finds eight words, two of them shared, and counts a repeated one once", async () => {
    const { answers, stdout } = await example("words", "bernoulli");
    const words = [...stdout.matchAll(/^ +(\S+) +(0\.\d+) +(0\.\d+)$/gm)];
    expect(words).toHaveLength(8);
    const shared = words.filter(([, , first, second]) => first === second).map(([, word]) => word);
    expect(shared.sort()).toEqual(["arama", "google"]);
    for (const { probabilities } of answers) expect(probabilities.birinci).toBeCloseTo(4 / 5, 9);
    expect(answers).toHaveLength(2);
  });

  test("multinomial counts a repeated word each time", async () => {
    const { answers } = await example("words", "multinomial");
    expect(answers[0].probabilities.birinci).toBeCloseTo(2 / 3, 9);
    expect(answers[1].probabilities.birinci).toBeCloseTo(8 / 9, 9);
  });

  test("Gaussian gets 41 of the 45 irises", async () => {
    expect((await example("iris")).stdout).toContain(`Accuracy ${(4100 / 45).toFixed(1)}% on 45 rows`);
  });
});
