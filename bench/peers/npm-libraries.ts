import bayes from "bayes";
import wink from "wink-naive-bayes-text-classifier";

export type Predict = (text: string) => object | Promise<object>;

interface Library {
  train(rows: [text: string, label: string][]): Promise<string>;
  load(json: string): Predict;
}

/** The textbook's words, so that all count the same thing. */
const words = (text: string) => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

export const LIBRARIES: Record<string, Library> = {
  wink: {
    async train(rows) {
      const classifier = wink();
      for (const [text, label] of rows) classifier.learn(words(text), label);
      return classifier.exportJSON();
    },
    load(json) {
      const classifier = wink();
      classifier.importJSON(json);
      classifier.consolidate();
      return (text) => {
        const shares = classifier
          .computeOdds(words(text))
          .map(([label, odds]) => [label, 1 / (1 + 2 ** -odds)] as const);
        const [label, probability] = shares[0];
        return { label, probability, probabilities: Object.fromEntries(shares), abstain: false };
      };
    },
  },
  bayes: {
    async train(rows) {
      const classifier = Object.assign(bayes(), { tokenizer: words });
      for (const [text, label] of rows) await classifier.learn(text, label);
      return classifier.toJson();
    },
    load(json) {
      const classifier = Object.assign(bayes.fromJson(json), { tokenizer: words });
      // It gives no probabilities.
      return async (text) => ({ label: await classifier.categorize(text), abstain: false });
    },
  },
};
