import { readFileSync } from "node:fs";
import { stringify } from "csv-stringify/sync";
import { loadClassifier } from "../../lib/classify/classifier.ts";
import { openTable } from "../../lib/formats/read.ts";
import { countTables } from "../../lib/train/count.ts";
import { fit } from "../../lib/train/fit.ts";
import { settle } from "../../lib/train/settle.ts";
import { mergeStatistics } from "../../lib/train/statistics.ts";
import { decodeStatistics, encodeStatistics } from "../../lib/train/statistics-codec.ts";

export const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
export const WEATHER = read("examples/datasets/weather/weather.csv");

export function csv(header, rows) {
  return stringify([header, ...rows]);
}

export function tableOf(text, { name = "data.csv", settings = {}, chunk = 65536 } = {}) {
  const bytes = Buffer.from(text);
  async function* open() {
    for (let at = 0; at < bytes.length; at += chunk) yield bytes.subarray(at, at + chunk);
  }
  return openTable({ name, open }, settings);
}

/** As the service does it: each file counted apart, stored, read back and merged. */
export async function train(files, settings = {}, chunk = undefined) {
  const tables = [files]
    .flat()
    .map((text, index) => tableOf(text, { name: `part-${index}.csv`, settings, chunk }));
  const statistics = await settle(async (plan) => {
    const parts = [];
    for (const table of tables) {
      parts.push(decodeStatistics(encodeStatistics(await countTables([table], settings, plan))));
    }
    return mergeStatistics(parts, settings);
  }, settings);
  const fitted = fit(statistics, settings);
  const classifier = loadClassifier(fitted.artifact);
  const ask = (instance) => classifier.classify([instance], { explain: true })[0];
  return { ...fitted, statistics, classifier, ask };
}

export function randomSource(seed) {
  let state = seed;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  return {
    next,
    below,
    pick: (items) => items[below(items.length)],
    normal: () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next()),
  };
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function largestGap(a, b) {
  const gaps = a.flatMap(({ probabilities }, row) =>
    Object.entries(probabilities).map(([label, value]) => Math.abs(value - b[row].probabilities[label])),
  );
  return gaps.reduce((largest, gap) => Math.max(largest, gap), 0);
}
