import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import type { ErrorClass } from "../../base/errors.ts";
import { project, readJson, readReceipts, snapref, writeFiles } from "./cli.ts";
import { DIFFERENT, REFUSED } from "./firefox-differences.ts";
import { isInSample } from "./sample.ts";
import { serve, type Route } from "./site.ts";

type Json = ReturnType<typeof readJson>;

export interface Scenario {
  /** Served at `/`, and opened before `steps`. */
  page?: Route;
  routes?: Record<string, Route>;
  /** Keys of the playbook beside its steps. */
  keys?: string;
  /** YAML steps. `$HERE` is the site, `$OTHER` the same server as another site. */
  steps: string;
  files?: Record<string, string | Uint8Array>;
  /** All that the page reported with `saw`, in order. */
  seen?: string[];
  /** The class of the failure, and what its text must hold. With none, the playbook must pass. */
  fails?: [ErrorClass, ...(string | RegExp)[]];
  /** The steps that fail in that way, counted from 1. By default it is the last. Every other step must pass. */
  failsAt?: number[];
  /** `attempt` is the last one in report.json. */
  check?: (result: { receipt: Json; attempt: Json; output: string; seen: string[] }) => unknown;
}

/**
 * A step always finishes its first look at the page, so most steps that are meant to time out can have any short
 * timeout. This one is for a step that must get further than that before its time is up.
 */
export const TIME_TO_GET_THERE = "4s";

interface Options {
  config?: string;
  env?: Record<string, string>;
}

const FIREFOX_SHARE = 1 / 6;

const hasFrame = ({ page = "", routes = {} }: Scenario) => /<iframe/.test([page, ...Object.values(routes)].join());

/**
 * One test per scenario, judged by its receipt and by what its page saw. A scenario with a frame also runs on the full
 * browser, because the two browsers differ in which frames get a process of their own. Firefox is slow to start and
 * to open a tab, so `npm test` runs only a sample of the files in it.
 */
export function scenarios(all: Record<string, Scenario>, options: Options = {}) {
  describe("in Chromium", () => inOneRun(all, options));
  const alike = Object.entries(all).filter(([name]) => !Object.hasOwn(DIFFERENT, name));
  if (alike.length > 0 && isInSample(Object.keys(all).join(), FIREFOX_SHARE))
    describe("in Firefox", () => inOneRun(Object.fromEntries(alike), options, "firefox"));
  const framed = Object.entries(all).filter(([, scenario]) => hasFrame(scenario));
  if (framed.length > 0)
    describe("on the full browser", () => inOneRun(Object.fromEntries(framed), options, "chrome-for-testing"));
}

function inOneRun(all: Record<string, Scenario>, options: Options, runtime?: string) {
  const sites = new Map<string, Awaited<ReturnType<typeof serve>>>();
  const stepCounts = new Map<string, number>();
  const folder = project(options.config ? { "snapref.config.ts": options.config } : {});
  const output = path.join(folder, "snapref-results");
  let printed = "";

  beforeAll(async () => {
    for (const [index, [name, { page = "", routes, keys = "", steps, files }]] of Object.entries(all).entries()) {
      const site = await serve({ "/": page, ...routes });
      sites.set(name, site);
      const indent = /^ */.exec(steps.replace(/^\n/, ""))![0];
      const yaml = `name: ${JSON.stringify(name)}\n${keys}\nsteps:\n${indent}- navigate: $HERE/\n${steps.replace(/^\n/, "")}\n`;
      const playbook = yaml.replaceAll("$HERE", site.origin).replaceAll("$OTHER", site.other);
      stepCounts.set(name, parse(playbook).steps.length - 1);
      writeFiles(path.join(folder, "playbooks", String(index)), { "playbook.yaml": playbook, ...files });
    }
    const flags = runtime ? ["--runtime", runtime] : [];
    printed = (
      await snapref(["run", "--workers", runtime === "firefox" ? "1" : "4", ...flags], {
        cwd: folder,
        env: options.env,
      })
    ).text;
    // SNAPREF_CHROME stands in for every runtime.
    if (runtime && !process.env.SNAPREF_CHROME)
      expect(readJson(output, "report.json").runtime?.name, printed).toBe(runtime);
  });

  test.for(Object.entries(all))("%s", async ([name, { seen, fails, failsAt, check }]) => {
    const result = readJson(output, "report.json").tests.find((each) => each.name === name);
    if (runtime === "firefox" && REFUSED.includes(name)) {
      const errors = result.errors ?? result.attempts.at(-1).steps.flatMap(({ error }) => error ?? []);
      return expect(errors[0]).toMatchObject({
        class: "usage",
        message: expect.stringContaining("not supported in Firefox"),
      });
    }
    const receipt = readReceipts(output).find(({ plan }) => plan === name);
    expect(receipt, result?.errors?.[0].message ?? printed).toBeDefined();
    const last = stepCounts.get(name)!;
    const failures = receipt.steps.filter((step) => !step.ok);
    const errors = failures.map(({ index, error }) => `step ${index}: ${error}`).join("\n");
    const [errorClass, ...parts] = fails ?? [];
    expect(
      failures.map(({ index, error_class }) => [index, error_class]),
      errors,
    ).toEqual((failsAt ?? (fails ? [last] : [])).map((index) => [index, errorClass]));
    for (const { error } of failures) for (const part of parts) expect(error).toMatch(part);
    expect(receipt.steps.length, "every step must run").toBeGreaterThan(last);
    expect(receipt.ok).toBe(!fails);
    if (seen) expect(sites.get(name)!.seen).toEqual(seen);
    await check?.({ receipt, attempt: result.attempts.at(-1), output, seen: sites.get(name)!.seen });
  });
}

/** Markup that defines a custom element with an open shadow root. */
export const component = (tag: string, shadow: string) =>
  `<script>customElements.define("${tag}", class extends HTMLElement { constructor() { super(); this.attachShadow({ mode: "open" }).innerHTML = ${JSON.stringify(shadow)}; } })</script>`;
