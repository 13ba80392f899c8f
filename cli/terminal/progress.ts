import type { Source } from "../../lib/formats/read.ts";

const SMALLEST_WITH_BAR = 1e6;

/** Runs `work` under a bar of the bytes read, when standard error is a terminal and the input is large. */
export async function withProgress<Result>(
  sources: readonly Source[],
  work: (track: (source: Source) => Source) => Promise<Result>,
  { visible = true, afterwards = "finishing" } = {},
): Promise<Result> {
  const total = sources.reduce((sum, source) => sum + (source.size ?? 0), 0);
  if (!visible || !process.stderr.isTTY || total < SMALLEST_WITH_BAR) return work((source) => source);

  const { default: bars } = await import("cli-progress");
  const bar = new bars.SingleBar(
    {
      format: `{bar} {percentage}% of ${(total / 1e6).toFixed(1)} MB  {phase}`,
      barsize: 30,
      clearOnComplete: true,
      // Otherwise the library turns the terminal's wrapping off, and an interrupt would leave it so.
      linewrap: true,
    },
    bars.Presets.shades_classic,
  );
  let read = 0;
  const track = (source: Source): Source => ({
    ...source,
    async *open() {
      for await (const chunk of source.open()) {
        // Training reads again when the whole dataset changes its guess at a column.
        read = (read % total) + chunk.length;
        bar.update(Math.min(read, total), { phase: read < total ? "" : afterwards });
        // What follows the last chunk may keep the bar's timer from running.
        if (read >= total) bar.render();
        yield chunk;
      }
    },
  });
  bar.start(total, 0, { phase: "" });
  try {
    return await work(track);
  } finally {
    bar.stop();
  }
}
