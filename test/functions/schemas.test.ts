import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generateSchemas } from "../../scripts/generate-schemas.ts";

const generated = JSON.parse(JSON.stringify(generateSchemas()));

test.each(Object.keys(generated))("%s is current; if not, run `npm run schemas`", (path) => {
  expect(JSON.parse(readFileSync(path, "utf8"))).toEqual(generated[path]);
});

test("every reference in the OpenAPI file leads to a schema", () => {
  const document = generated["docs/openapi.json"];
  const references = Array.from(
    JSON.stringify(document).matchAll(/"\$ref":"([^"]*)"/g),
    ([, target]) => target,
  );
  const known = Object.keys(document.components.schemas).map((name) => `#/components/schemas/${name}`);
  expect(new Set(references)).toEqual(new Set(known));
});
