import fs from "node:fs";
import path from "node:path";
import type { Report } from "../../reporters/events.ts";

/** Playbooks that open no page, and so cost next to nothing. */
export const PASSES = "steps:\n  - {assert_that: a, equals: a}\n";
export const FAILS = "steps:\n  - {assert_that: a, equals: b}\n";

export const statuses = (report: Report) =>
  Object.fromEntries(report.tests.map(({ id, status }) => [path.posix.basename(id), status]));

export const firstError = (report: Report, name: string) =>
  report.tests
    .find((test) => test.name === name)
    ?.attempts.at(-1)
    ?.steps.find((step) => !step.ok)?.error;

export const profilesIn = (folder: string) =>
  fs.readdirSync(folder).filter((name) => name.startsWith("snapref-profile-"));
