import assert from "node:assert";
import { createReadStream } from "node:fs";
import { cachePrefix, datasetPrefix } from "../../../lib/service/keys.ts";
import { removeAll, retrain, upload } from "../handlers.ts";
import { duration, megabytes, printTable, ratio } from "../markdown.ts";
import { interleave } from "../measure.ts";
import { store } from "../rig.ts";
import { fileOf, NUMBERS, TEXT, titleOf } from "../workloads.ts";

const FILES = 100;
const TARGET = 10;
/** How many times each workload makes 1 GB. */
const GIGABYTE = [
  [NUMBERS, 7],
  [TEXT, 10],
] as const;

/** Cuts a CSV file with no quoted line breaks into files of `rows` rows, each with the header. */
async function* cut(path: string, rows: number): AsyncGenerator<Buffer> {
  let header: Buffer | undefined;
  let pieces: Buffer[] = [];
  let lines = 0;
  for await (let chunk of createReadStream(path, { highWaterMark: 2 ** 22 }) as AsyncIterable<Buffer>) {
    for (let end = chunk.indexOf(10) + 1; end > 0; end = chunk.indexOf(10, end) + 1) {
      header ??= chunk.subarray(0, end);
      if (lines++ < rows) continue;
      yield Buffer.concat([...pieces, chunk.subarray(0, end)]);
      [pieces, lines, chunk, end] = [[header], 1, chunk.subarray(end), 0];
    }
    pieces.push(chunk);
  }
}

export async function increment(): Promise<void> {
  const rows = [];
  for (const [base, times] of GIGABYTE) {
    const [model, perFile] = [`growing-${base.shape}`, Math.floor((times * base.rows) / FILES)];
    const folder = datasetPrefix(model);
    let [files, size] = [0, 0];
    // The memory section's file serves here too.
    for await (const bytes of cut(await fileOf({ ...base, rows: 10 * base.rows }), perFile)) {
      await store.put(`${folder}${files}.csv`, bytes);
      size += bytes.length;
      if (++files === FILES) break;
    }
    const addition = await fileOf({ ...base, rows: perFile, part: 2 });
    const add = () => upload(`${folder}new.csv`, addition);

    await add();
    const afresh = await retrain(model);
    const addAgain = async () => {
      // Training without the file also clears its counts from the cache.
      await store.delete([`${folder}new.csv`]);
      assert.equal((await retrain(model)).rows, afresh.rows - perFile);
      await add();
      const { cost, version } = await retrain(model);
      assert.equal(version, afresh.version);
      return cost;
    };
    const [added] = await interleave([addAgain], { rounds: 3, budget: 8 });
    await removeAll(folder, cachePrefix(model));
    rows.push({
      Workload: `${titleOf({ ...base, rows: files * perFile })}; ${megabytes(size)}`,
      Afresh: duration(afresh.cost.seconds),
      "Adding 1%": duration(added.seconds),
      Ratio: ratio(afresh.cost.seconds, added.seconds, TARGET),
      Target: `${TARGET}×`,
      "Peak memory": megabytes(Math.max(afresh.cost.peakBytes, added.peakBytes)),
    });
  }
  printTable(
    "Adding data",
    `The bundled train function with \`auto\`, whole process, on ${FILES} files in MinIO and one more. Both ways give the same version. One run afresh, and the median of up to 3 additions.`,
    rows,
  );
}
