import path from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Deadline } from "../../base/time/deadline.ts";
import { SnaprefError } from "../../base/errors.ts";
import { PACKAGE_ROOT } from "../../base/package.ts";
import { Browser } from "../../browser/model/browser.ts";
import { CdpBrowser } from "../../browser/cdp/browser.ts";
import { Connection, type Transport } from "../../browser/cdp/connection.ts";
import { CdpError } from "../../browser/cdp/session.ts";
import { connectToEndpoint, socketTransport } from "../../browser/cdp/transports.ts";
import { toReceipt } from "../../dsl/results/receipt.ts";
import { attemptPlaybook } from "../../project/attempt.ts";
import { load, settingsIn, verbs } from "../dsl/harness.ts";
import { chromeWithPort } from "../support/browser.ts";
import { readJson } from "../support/cli.ts";
import { FULL, seeded } from "../support/sample.ts";
import { serve } from "../support/site.ts";

const SAMPLE = `steps:
  - {mock: "**/price", json: mocked}
  - navigate: /
  - {fill: label "Name", text: Ada}
  - press: Enter
  - snapshot
  - click: button "Pay"
  - {assert_text: output, equals: mocked}
  - screenshot: paid.png
`;
const ROUTES = {
  "/": `<form onsubmit="saw(who.value); return false"><label>Name <input id=who></label></form><iframe src="$OTHER/frame"></iframe>`,
  "/frame": `<button onclick="saw('paid'); fetch('/price').then((r) => r.json()).then((p) => saw(price.value = p))">Pay</button><output id=price></output>`,
  "/price": ({ json }) => json("real"),
};
/** What the site must have seen once the step of that verb is reported as done. */
const PROOF = { press: "Ada", click: "paid", assert_text: "mocked" };

/** What happens to the chosen call. */
const FAULTS: Record<string, (method: string, send: () => Promise<unknown>, cut: () => void) => Promise<unknown>> = {
  refused: (method) => Promise.reject(new CdpError(method, "an injected fault")),
  "never sent": () => new Promise(() => {}),
  "never answered": (_, send) => (send().catch(() => {}), new Promise(() => {})),
  "the last before the connection is lost": (_, send, cut) => (cut(), send()),
};

/** An unanswered call is not waited for as long as in a real run. */
const [UNANSWERED_MS, OPENING_MS] = [1500, 5000];

const isReceipt = new Ajv2020({ validateFormats: false }).compile(
  readJson(PACKAGE_ROOT, "schemas/script-run-v2.schema.json"),
);
const chrome = await chromeWithPort();
afterAll(() => chrome.close());
const witness = await connectToEndpoint(chrome.endpoint);
const openContexts = async () => (await witness.root.send("Target.getBrowserContexts")).browserContextIds;
const { playbooks, folder } = await load(SAMPLE);

/** Runs the sample with `fault` at call number `at`. */
async function play(fault?: string, at?: number) {
  const site = await serve(ROUTES);
  const real = await socketTransport(chrome.endpoint);
  const parent = new Deadline(Infinity);
  const calls: string[] = [];
  let [isArmed, contextId, timer] = [false, "", undefined as NodeJS.Timeout | undefined];
  const transport: Transport = {
    ...real,
    async call(method, params, sessionId) {
      const send = () => real.call(method, params, sessionId);
      if (isArmed && calls.push(method) === at) {
        if (fault!.startsWith("never"))
          timer = setTimeout(
            () => parent.abort(new SnaprefError("timeout", "the playbook ran out of time")),
            UNANSWERED_MS,
          );
        return FAULTS[fault!]!(method, send, () => connection.close());
      }
      const result = (await send()) as { browserContextId?: string } | undefined;
      contextId = result?.browserContextId ?? contextId;
      return result;
    },
  };
  const connection = new Connection(transport);
  const browser = new Browser(await CdpBrowser.attach(connection, false));
  isArmed = true;
  const setup = { ...settingsIn(path.join(folder, `${fault}-${at}`)), baseUrl: site.origin };
  // Not a BrowserSource, which would hide the fault by trying again.
  const browsers = {
    newContext: (options) => browser.newContext(options, OPENING_MS),
    proxyFor: async () => undefined,
  };
  const { attempt } = await attemptPlaybook({ playbook: playbooks[0]!, setup }, { browsers, verbs, parent });
  clearTimeout(timer);
  const isOpen = async () => (await openContexts()).includes(contextId);
  return { attempt, calls, seen: site.seen, connection, isOpen };
}

const clean = await play();
clean.connection.close();

test("the sample passes when nothing goes wrong", () => {
  expect([clean.attempt.ok, clean.seen]).toEqual([true, Object.values(PROOF)]);
});

const everyCase = Object.keys(FAULTS).flatMap((fault) => clean.calls.map((_, index) => [index + 1, fault] as const));
const cases = FULL ? everyCase : fc.sample(fc.constantFrom(...everyCase), seeded(12));

// Vitest fails the file on any unhandled rejection.
test.concurrent.for(cases)("call %i is %s", async ([at, fault], { expect }) => {
  const { attempt, calls, seen, connection, isOpen } = await play(fault, at);
  try {
    const story = `${calls[at - 1]}: ${JSON.stringify(attempt.steps.at(-1)?.error)}`;
    const receipt = JSON.parse(JSON.stringify(toReceipt(playbooks[0]!, attempt)));
    expect(isReceipt(receipt), story).toBe(true);
    // A mock that is never delivered shows as the assertion that waits for it.
    const failures = receipt.steps.filter(({ ok }) => !ok).map((step) => step.error_class);
    expect(failures, story).toEqual(receipt.ok ? [] : [expect.stringMatching(/^(transport|timeout|assertion)$/)]);
    const proven = receipt.steps.flatMap(({ ok, verb }) => (ok && PROOF[verb]) || []);
    await expect.poll(() => seen.slice(0, proven.length), { message: story, timeout: 10_000 }).toEqual(proven);
    expect(seen, story).toEqual(Object.values(PROOF).slice(0, seen.length));
    await expect.poll(isOpen, { message: story, timeout: 10_000 }).toBe(false);
  } finally {
    connection.close();
  }
});

test("no context outlives its connection", async () => {
  await expect.poll(openContexts, { timeout: 10_000 }).toEqual([]);
});
