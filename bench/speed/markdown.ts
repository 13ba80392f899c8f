export const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;
/** Never rounded up, so that a miss does not read as the target. */
const roundedDown = new Intl.NumberFormat("en", { maximumSignificantDigits: 2, roundingMode: "trunc" })
  .format;
export const count = new Intl.NumberFormat("en").format;

export function duration(seconds: number): string {
  if (seconds >= 1) return `${figure(seconds)} s`;
  return seconds >= 1e-3 ? `${figure(seconds * 1e3)} ms` : `${figure(seconds * 1e6)} µs`;
}

export const megabytes = (bytes: number) => `${figure(bytes / 1e6)} MB`;
export const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

/** How many times faster ours is, in bold when that falls short of the target. */
export function ratio(theirs: number, ours: number, target = 0): string {
  const times = `${roundedDown(theirs / ours)}×`;
  return theirs / ours < target ? `**${times}**` : times;
}

/** A key that a row lacks is an empty cell. */
export function printTable(title: string, method: string, rows: Record<string, string>[]): void {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const body = rows.map((row) => line(columns.map((column) => row[column] ?? "")));
  const head = [line(columns), line(columns.map(() => "---"))];
  console.log(["", `### ${title}`, "", method, "", ...head, ...body].join("\n"));
}
