import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { csv, read, train } from "./training.ts";

const golden = JSON.parse(read("test/golden/scikit-learn.json"));

function expectAgreement(predictions, expected) {
  expect(predictions).toHaveLength(expected.length);
  predictions.forEach(({ probabilities }, row) => {
    Object.values(probabilities).forEach((probability, label) => {
      expect(Math.abs(probability - expected[row][label])).toBeLessThan(1e-9);
    });
  });
}

test.each(golden.cases)(
  "$variant on $groups, alpha $alpha, agrees with scikit-learn",
  async ({ variant, groups, alpha, weighted, probabilities }) => {
    const names = groups.flatMap((group) =>
      golden.groups[group].rows[0].map((_, index) => `${group}${index}`),
    );
    const cells = golden.labels.map((_, row) => groups.flatMap((group) => golden.groups[group].rows[row]));
    const rows = cells
      .slice(0, golden.trainingRows)
      .map((row, at) => [...row, golden.weights[at], golden.labels[at]]);
    const settings = weighted ? { weight: "w" } : { columns: { w: "ignore" } };
    const { classifier } = await train(csv([...names, "w", "label"], rows), { variant, alpha, ...settings });
    const asked = cells
      .slice(golden.trainingRows)
      .map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])));
    expectAgreement(classifier.classify(asked), probabilities);
  },
);

test("gaussian gets 41 of iris's 45 test rows right, with scikit-learn's probabilities", async () => {
  const { classifier } = await train(read("test/golden/iris-train.csv"), { variant: "gaussian" });
  const asked = parse(read("test/golden/iris-test.csv"), { columns: true });
  const predictions = classifier.classify(asked);
  expect(predictions.filter(({ label }, row) => label === asked[row].species)).toHaveLength(41);
  expectAgreement(predictions, golden.iris);
});
