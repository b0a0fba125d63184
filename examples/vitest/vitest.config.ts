import { defineConfig } from "vitest/config";

export default defineConfig({
  // Makes Vitest wait until the shop has stopped, and for the config's teardown if it has one.
  test: { globalSetup: "snapref/vitest/teardown" },
});
