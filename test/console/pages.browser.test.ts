import { expect } from "vitest";
import { reaches, run } from "../cli/run.ts";
import {
  button,
  card,
  DESKTOP,
  expectSound,
  get,
  goTo,
  PHONE,
  sees,
  serveDatasets,
  test,
} from "./browser.ts";
import { csv, example, measurements, times } from "./data.ts";

const MARKUP = "<img src=x onerror=alert(1)>";
const SHELL = "it's $(echo no) `echo no`";

const server = await serveDatasets({
  "tickets/tickets.csv": example("tickets"),
  "weather/weather.csv": example("weather"),
  "many/rows.csv": measurements({ rows: 800, columns: 3, classes: 80 }),
  "wide/rows.csv": measurements({ rows: 90, columns: 2000, classes: 6 }),
  [`odd/${MARKUP} #&?.csv`]: csv([
    ["__proto__", MARKUP, "constructor"],
    ...times(60, (row) => [row % 2 ? SHELL : "W".repeat(200), row % 5, row % 2 ? MARKUP : "__proto__"]),
  ]),
});

const isPainted = (canvas) =>
  canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);

test.for([
  ["tickets", "desktop", DESKTOP],
  ["weather", "dark desktop", { ...DESKTOP, colorScheme: "dark" }],
  ["many", "dark phone", { ...PHONE, colorScheme: "dark" }],
  ["wide", "phone", PHONE],
  ["odd", "phone", PHONE],
])("every page of %s is accessible and fits a %s", async ([model, , screen], { open }) => {
  await reaches(server, model, { state: "ready" });
  const page = await open(server, "", screen);
  const link = page.getByRole("link", { name: new RegExp(`^${model}.*right`) });
  await link.waitFor();
  await expectSound(page);
  await link.click();
  await card(page, "Summary").waitFor();
  const charts = await page.locator("canvas").all();
  expect(charts.length).toBeGreaterThanOrEqual(2);
  for (const chart of charts)
    await expect.poll(() => chart.evaluate(isPainted), { timeout: 10_000 }).toBe(true);
  await expectSound(page);

  await goTo(page, "Try it");
  await button(page, "Fill in an example").click();
  await card(page, "Why").waitFor();
  await expectSound(page);
  for (const [tab, title] of [
    ["Files", "Files"],
    ["Versions", "Versions"],
    ["Settings", "The task"],
  ]) {
    await goTo(page, tab);
    await card(page, title).waitFor();
    await expectSound(page);
  }
});

test("any of 2,000 columns can be found and asked about", async ({ open }) => {
  const page = await open(server, "models/wide/try");
  await page.getByLabel("Search columns").fill("_1999");
  await page.getByLabel("reading_1999").fill("2");
  await sees(card(page, "Ask from your code"), '[{"reading_1999":2}]');
  await card(page, "Why").waitFor();
});

test("names and values stay text in the page, the settings, the curl line and the address", async ({
  open,
}) => {
  const page = await open(server, "models/odd/try");
  await page.getByLabel("__proto__").selectOption(SHELL);
  await sees(page.locator(".answer"), MARKUP);
  expect(await page.locator("main img").count()).toBe(0);
  const line = await card(page, "Ask from your code").locator("pre").innerText();
  const { stdout } = await run("sh", ["-c", `curl() { printf %s "$5"; }; ${line}`]);
  expect(stdout).toBe(`{"instances":[{"__proto__":"${SHELL}"}]}`);

  await goTo(page, "Settings");
  await page.getByLabel("__proto__", { exact: true }).selectOption("category");
  await page.getByLabel("Threshold for __proto__").fill("40");
  await button(page, "Save and train again").click();
  await sees(page, "Saved.");
  expect(JSON.stringify(await get(server, "odd/settings"))).toBe(
    '{"columns":{"__proto__":"category"},"thresholds":{"__proto__":0.4}}',
  );

  await goTo(page, "Files");
  await button(page, `Delete ${MARKUP} #&?.csv`).click();
  await button(page.getByRole("dialog"), "Delete").click();
  await reaches(server, "odd", { state: "empty" });
});

test("the page's policy refuses markup made from a string", async ({ open }) => {
  const page = await open(server);
  const policy = (await fetch(server.url)).headers.get("content-security-policy");
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toMatch(/unsafe|\*|https?:/);
  page.removeAllListeners("console");
  await expect(page.evaluate("document.body.innerHTML = '<b>text</b>'")).rejects.toThrow("TrustedHTML");
});
