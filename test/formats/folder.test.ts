import { expect, test } from "vitest";
import { selectFiles } from "../../lib/formats/select.ts";
import { CLEAN, COLUMNS, read } from "./support.ts";

test("clutter is passed over, and any other file that is not read is named", () => {
  const data = [
    "a.csv",
    "B.CSV.GZ",
    "dt=2024.01/part-00000",
    "x.snappy.parquet",
    "spam/1.txt",
    "_export.csv",
    "iris.data",
  ];
  const clutter = [
    "settings.json",
    "_SUCCESS",
    "a/.DS_Store",
    "a/",
    "a_$folder$",
    "~$b.xlsx",
    "a.csv~",
    ".a.csv.swp",
    "#a.csv#",
    "__MACOSX/a.csv",
    "_temporary/0/part-1",
    ".~lock.a.csv#",
  ];
  const other = [
    "README.txt",
    "photo.png",
    "old.xls",
    "a.csv.bak",
    "a/settings.json",
    "empty.csv",
    ".NET/1.txt",
  ];
  const files = [...data, ...clutter, ...other].map((name) => ({ name, size: name === "empty.csv" ? 0 : 9 }));
  const { read, unread } = selectFiles(files, {});
  expect(read.map(({ name }) => name)).toEqual(data);
  expect(unread.map(({ name }) => name)).toEqual(other);
});

test.each(['{"a": "b",\n"c', "<html>Buy now</html>", "x".repeat(600_000)])(
  "a .txt file in a folder is one document",
  async (text) => {
    const result = await read(`\ufeff${text}`, { name: "2024/iş/1.TXT" });
    expect(result).toMatchObject({ columns: ["text", "label"], rows: [[text, "iş"]], notices: [] });
  },
);

test("a .txt table is one at the top of the folder or on its own, and draws a notice elsewhere", async () => {
  expect((await read(CLEAN, { name: "a.txt" })).columns).toEqual(COLUMNS);
  expect((await read(CLEAN, { name: "data/a.txt", standalone: true })).columns).toEqual(COLUMNS);
  expect((await read(CLEAN, { name: "data/a.txt" })).notices[0]).toMatch(/rename it to .csv/);
});
