import { defineConfig } from "vitest/config";

/** Tests named `*.<mode>.test.ts` need programs from outside npm, and run only under `--mode <mode>`. */
const SEPARATE_MODES = ["browser", "minio", "runtime"];
const testsOf = (mode: string) => `test/**/*.${mode}.test.ts`;

export default defineConfig(({ mode }) => ({
  test: {
    include: [SEPARATE_MODES.includes(mode) ? testsOf(mode) : "test/**/*.test.ts"],
    exclude: SEPARATE_MODES.filter((other) => other !== mode).map(testsOf),
    setupFiles: ["scripts/offline-environment.ts", "test/support/seed.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
