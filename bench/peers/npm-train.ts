/** Trains an npm library, read by the fastest CSV library: npm-train wink|bayes FILE MODEL. */
import { readFileSync, writeFileSync } from "node:fs";
import { inferSchema, initParser } from "udsv";
import { LIBRARIES } from "./npm-libraries.ts";

const [library, source, target] = process.argv.slice(2);
const csv = readFileSync(source, "utf8");
const rows = initParser(inferSchema(csv, { encl: '"' })).stringArrs<[string, string]>(csv);
LIBRARIES[library].train(rows).then((json) => writeFileSync(target, json));
