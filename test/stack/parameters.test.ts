import { expect, it } from "vitest";
import { parseParameters } from "../../stack/parameters.ts";
import { stackVariables } from "../../stack/variables.ts";

const VALID = {
  schedule: "rate(1 day)",
  alarmEmail: "",
  logRetentionDays: 30,
  maxWorkers: 100,
  rateLimit: "200",
  burstLimit: 400,
  corsOrigins: "",
  jwtIssuer: "",
  jwtAudience: "",
  jwtRoutes: "predict",
};
const JWT = { jwtIssuer: "https://login.example.com", jwtAudience: "bayes" };

it.each([
  [{ schedule: "daily" }, "schedule must be like rate("],
  [{ alarmEmail: "ops" }, "alarmEmail must be an email address"],
  [{ maxWorkers: "0" }, "maxWorkers must be a whole number above 0"],
  [{ rateLimit: "0" }, "rateLimit must be a whole number above 0"],
  [{ corsOrigins: "https://app.example.com/" }, "corsOrigins must be origins"],
  [{ jwtIssuer: JWT.jwtIssuer }, "jwtAudience and jwtIssuer must be given together"],
  [{ jwtAudience: "bayes" }, "jwtAudience and jwtIssuer must be given together"],
  [{ ...JWT, jwtIssuer: "http://login.example.com" }, "jwtIssuer must be an https URL"],
  [{ jwtRoutes: "none" }, "jwtRoutes must be predict or all"],
])("refuses %j", (changes, message) => {
  expect(() => parseParameters({ ...VALID, ...changes })).toThrow(message);
});

it("takes a list with commas or as YAML", () => {
  for (const jwtAudience of ["a, b", ["a", "b"]]) {
    expect(parseParameters({ ...VALID, ...JWT, jwtAudience }).jwtAudience).toEqual(["a", "b"]);
  }
});

it("opens the other routes to tokens only when asked, and only with an issuer", () => {
  const authorizers = (changes) =>
    new Set(
      stackVariables(parseParameters({ ...VALID, ...changes }))["routes.api"].map((event) =>
        JSON.stringify(event.httpApi.authorizer),
      ),
    );
  expect(authorizers({ ...JWT, jwtRoutes: "all" })).toEqual(new Set(['{"name":"jwt"}']));
  expect(authorizers({ jwtRoutes: "all" })).toEqual(new Set(['{"type":"aws_iam"}']));
});
