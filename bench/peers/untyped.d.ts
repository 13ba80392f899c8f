declare module "bayes" {
  interface Classifier {
    tokenizer(text: string): string[];
    learn(text: string, label: string): Promise<unknown>;
    categorize(text: string): Promise<string>;
    toJson(): string;
  }
  const bayes: { (): Classifier; fromJson(json: string): Classifier };
  export default bayes;
}

declare module "wink-naive-bayes-text-classifier" {
  export default function wink(): {
    learn(words: string[], label: string): void;
    consolidate(): void;
    computeOdds(words: string[]): [label: string, log2Odds: number][];
    exportJSON(): string;
    importJSON(json: string): void;
  };
}
