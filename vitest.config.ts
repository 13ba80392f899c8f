import { defineConfig } from "vitest/config";

// These need the `minio` program, so they have a command of their own: `npm run test:minio`.
const MINIO_TESTS = "test/**/*.minio.test.ts";

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === "minio" ? MINIO_TESTS : "test/**/*.test.ts"],
    exclude: mode === "minio" ? [] : [MINIO_TESTS],
    setupFiles: ["scripts/offline-environment.ts", "test/support/seed.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
