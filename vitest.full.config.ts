import { mergeConfig } from "vitest/config";
import config from "./vitest.config.ts";

export default mergeConfig(config, { test: { env: { SNAPREF_FULL_TESTS: "1" }, testTimeout: 1_800_000 } });
