import * as v from "valibot";

const text = v.pipe(v.unknown(), v.transform(String), v.trim());
const list = v.pipe(
  text,
  v.transform((items) => items.split(/[\s,]+/).filter(Boolean)),
);
const count = v.pipe(text, v.regex(/^[1-9]\d*$/, "must be a whole number above 0"), v.transform(Number));
const optional = (pattern: RegExp, message: string) =>
  v.pipe(
    text,
    v.check((value) => value === "" || pattern.test(value), message),
  );

/** Their defaults are in serverless.yml. */
const ENTRIES = {
  schedule: v.pipe(text, v.regex(/^(rate|cron)\(.+\)$/, "must be like rate(6 hours) or cron(0 3 * * ? *)")),
  alarmEmail: optional(/^\S+@\S+$/, "must be an email address"),
  logRetentionDays: count,
  maxWorkers: v.pipe(count, v.maxValue(10_000, "must be at most 10000")),
  rateLimit: count,
  burstLimit: count,
  corsOrigins: v.pipe(
    list,
    v.everyItem(
      (origin) => /^(\*|https?:\/\/[^/]+)$/.test(origin),
      "must be origins like https://app.example.com, with no path",
    ),
  ),
  jwtIssuer: optional(/^https:\/\/\S+$/, "must be an https URL"),
  jwtAudience: list,
  jwtRoutes: v.picklist(["predict", "all"], "must be predict or all"),
};

const SCHEMA = v.pipe(
  v.strictObject(ENTRIES, `is unknown. The parameters are ${Object.keys(ENTRIES).join(", ")}`),
  v.forward(
    v.check(
      ({ jwtIssuer, jwtAudience }) => (jwtIssuer !== "") === jwtAudience.length > 0,
      "and jwtIssuer must be given together",
    ),
    ["jwtAudience"],
  ),
);

export type Parameters = v.InferOutput<typeof SCHEMA>;

/** The framework passes over a misspelt parameter, which would leave, say, the alarms unsent. */
export function parseParameters(given: Record<string, unknown>): Parameters {
  const result = v.safeParse(SCHEMA, given);
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new Error(`The parameter ${v.getDotPath(issue)} ${issue.message}.`);
}
