import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Vitest would leave one of two cores unused, though these tests often wait.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // Most tests start a real browser, on machines that may be busy.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
