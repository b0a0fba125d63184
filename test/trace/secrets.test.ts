import fc from "fast-check";
import { expect, test } from "vitest";
import { Redactor } from "../../base/secrets/redactor.ts";
import { RecordedParts } from "../../browser/trace/page-history.ts";
import { Stopwatch } from "../../base/time/stopwatch.ts";
import { assembleTrace } from "../../dsl/trace/assemble.ts";
import type { Trace } from "../../dsl/trace/format.ts";
import { LONGEST_BODY, Traffic } from "../../dsl/trace/traffic.ts";
import { project, snapref } from "../support/cli.ts";
import { seeded } from "../support/sample.ts";
import { serve } from "../support/site.ts";
import { traced } from "./running.ts";

const base64 = (text: string) => Buffer.from(text).toString("base64");

/** All of a trace, with its pictures and binary bodies decoded. */
function everything(trace: Trace) {
  const packed = trace.contents.flatMap(({ data, base64: isBinary }) =>
    isBinary ? data : (/^data:.*;base64,(.*)/.exec(data)?.[1] ?? []),
  );
  return JSON.stringify(trace) + packed.map((data) => Buffer.from(data, "base64").toString()).join();
}

const SECRETS = {
  given: "Given/qx+41 zv&7",
  late: "late-wq83kz-vv",
  typed: "typedjx77pw",
  cookie: "ck9f3a71zzq0",
  gone: "gonex81m2zq",
  bearer: "brq55x0token9",
  answered: "ans7k2m9qx1z",
  forgery: "csrfq81x7z2m",
};
const site = await serve({
  "/": ({ html }) =>
    html(
      `<meta name=csrf-token content=${SECRETS.forgery}><h1>Account</h1><code>${SECRETS.late}</code><p>${SECRETS.cookie} ${SECRETS.gone}</p>
      <input aria-label=Word><input type=password aria-label=Password><div id=echo></div><img src=/badge.svg><iframe src=$OTHER/inner></iframe>
      <button onclick="send()">Send</button>
      <script>
        async function send() {
          const [word, password] = [...document.querySelectorAll("input")].map((field) => field.value);
          echo.attachShadow({ mode: "open" }).append(...[...word].map((letter) => Object.assign(document.createElement("b"), { textContent: letter })));
          Object.assign(echo.dataset, { a: encodeURIComponent(word), b: btoa("user:" + word), c: JSON.stringify({ password }) });
          document.styleSheets[0].insertRule("h1::after { content: '" + password + "' }");
          console.log("sending", word, password);
          const headers = { authorization: "Bearer ${SECRETS.bearer}", "x-note": word };
          const answer = await fetch("/api?q=" + encodeURIComponent(word), { method: "POST", headers, body: new URLSearchParams({ word, plain: "in the open", again: password }) });
          document.title = (await answer.json()).access_token;
          document.body.append("Signed in with ${SECRETS.bearer}");
        }
      </script><style></style>`,
      200,
      { "set-cookie": [`sid=${SECRETS.cookie}; HttpOnly`, `once=${SECRETS.gone}; HttpOnly`] },
    ),
  "/inner": `<p>${SECRETS.late}</p>`,
  "/badge.svg": ({ response }) =>
    response
      .writeHead(200, { "content-type": "image/svg+xml" })
      .end(`<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><text>Badge ${SECRETS.late}</text></svg>`),
  "/api": ({ json, request, body }) =>
    json({ access_token: SECRETS.answered, echo: [request.headers, body] }, 500, { "set-cookie": "once=; Max-Age=0" }),
});

test("no secret, cookie or credential is anywhere in a trace or in what snapref trace prints", async () => {
  const cwd = project({
    "a.yaml": `steps:
  - navigate: /
  - {fill: label "Word", text: "\${env.API_TOKEN}"}
  - {fill: label "Password", text: ${SECRETS.typed}}
  - click: button "Send"
  - wait_text: Signed in
  - {text: css "code", capture: api_key}
`,
  });
  const env = { API_TOKEN: SECRETS.given };
  const run = await snapref(["run", "a.yaml", "--trace", "--base-url", site.origin], { cwd, env });
  expect(run.code, run.text).toBe(0);
  const { trace, page } = traced(cwd, "a.yaml");
  const printed = await snapref(["trace", "--full"], { cwd });
  const all = everything(trace) + printed.text + page(5).json.replace(/"\]},{"tag":"b","children":\["/g, "");
  for (const open of ["in+the+open", "Badge ", "::after", "sending", "Signed in with"]) expect(all).toContain(open);
  const forms = [...Object.values(SECRETS), "Given", "qx%2B41", base64(`user:${SECRETS.given}`).slice(8, 20)];
  expect(forms.filter((form) => all.includes(form))).toEqual([]);
  expect(printed.stdout).toMatch(/authorization: \[redacted\]/i);
  expect(printed.stdout).toContain('textbox "Password" value=[redacted]');
});

/** A trace of one page with these elements, and of one request. */
function traceOf(secret: string, elements: object[], { text = "", answer = Buffer.from(text) } = {}) {
  const parts = new RecordedParts("world");
  const inner = elements.map((element, node) => ({ tag: "p", node, attributes: [], children: [], ...element }));
  const sheets = [{ url: "http://a/", inline: true, rules: [inner.length] }];
  parts.add(
    JSON.stringify([...inner, `/* ${text} */`, { children: [...inner.keys()], sheets, base: "http://a/", media: [] }]),
  );
  const documents = [{ frameId: "top", parts, root: inner.length + 1 }];
  const after = {
    url: `http://a/${text}`,
    title: text,
    time: 0,
    viewport: { width: 1, height: 1 },
    documents,
    notes: [text],
  };
  const traffic = new Traffic({ assetBytes: 1e7, bodyBytes: 1e7 });
  const headers = { note: text };
  const request = {
    id: "1",
    method: "POST",
    url: after.url,
    type: "Fetch",
    startedAt: 0,
    headers,
    answerHeaders: headers,
    body: text,
  };
  traffic.requests.add(request as never, undefined as never);
  traffic.answers.bodies.put(request as never, { bytes: answer, size: answer.length });
  traffic.console.add(
    { entry: { kind: "console", level: "log", text, url: after.url, line: 1 }, time: 0 },
    undefined as never,
  );
  const steps = [{ index: 0, firstStart: 0, start: 0, end: 0, after, waits: [{ time: 0, for: text }] }];
  const redactor = new Redactor();
  redactor.add(secret);
  return assembleTrace(
    { stopwatch: new Stopwatch(0), steps, traffic, users: new Map(), hasDroppedPages: false },
    redactor,
  );
}

// Nothing else in these traces has a Q, a Z or an Ж, so any that is left is a leak.
const secrets = fc
  .array(fc.tuple(fc.constantFrom("Q", "Z", "Ж"), fc.constantFrom("", "", "+", "/", "&", '"', "\\", " ", "%", "<")), {
    minLength: 6,
    maxLength: 20,
  })
  .map((pairs) => `${pairs.flat().join("")}Q`);
const LEAK = /[QZЖ]|%D0%96/;

test("a secret is masked in every place and in every encoding", () => {
  const encodings = [
    String,
    encodeURIComponent,
    JSON.stringify,
    (text) => encodeURIComponent(JSON.stringify(text)),
    (text) => new URLSearchParams({ a: text }).toString(),
  ];
  fc.assert(
    fc.property(secrets, fc.constantFrom(...encodings), fc.stringMatching(/^[a-z ]{0,5}$/), (secret, encode, lead) => {
      const elementsWith = (text: string) => [
        { children: [text] },
        { value: text },
        { files: [text] },
        {
          attributes: [
            ["title", text],
            ["style", `--a: ${text}`],
          ],
        },
      ];
      const text = `open ${encode(lead + secret)}`;
      const plain = JSON.stringify(traceOf(secret, elementsWith(text), { text }));
      expect(plain).toContain("open ");
      expect(plain).not.toMatch(LEAK);
      const packed = base64(lead + secret);
      expect(JSON.stringify(traceOf(secret, elementsWith(packed), { text: packed }))).not.toContain(packed.slice(-10));
    }),
    seeded(100),
  );
});

test("a secret that is spread over texts, fields or attributes is masked in each", () => {
  const holders = [
    (text) => ({ children: [text] }),
    (text) => ({ value: text }),
    (text) => ({ attributes: [["data-part", text]] }),
  ];
  fc.assert(
    fc.property(
      secrets,
      fc.constantFrom(...holders),
      fc.array(fc.nat(), { minLength: 1 }),
      (secret, holding, places) => {
        const ends = [0, ...places.map((place) => place % secret.length).sort((a, b) => a - b), secret.length];
        const pieces = ["before", ...ends.slice(1).map((end, at) => secret.slice(ends[at], end)), "after"];
        const json = JSON.stringify(traceOf(secret, pieces.map(holding)).contents);
        expect(json).toMatch(/before.*after/);
        expect(json).not.toMatch(LEAK);
      },
    ),
    seeded(100),
  );
});

test("the cut of a long body leaves no part of a secret, and a binary body that holds one is left out", () => {
  fc.assert(
    fc.property(secrets, fc.nat(40), (secret, inside) => {
      const long = Buffer.from(`${".".repeat(LONGEST_BODY - inside)}${secret}${".".repeat(100)}`);
      expect(everything(traceOf(secret, [], { answer: long }))).not.toMatch(LEAK);
      const binary = traceOf(secret, [], { answer: Buffer.concat([Buffer.of(0xff), Buffer.from(secret)]) });
      expect([binary.requests[0]!.answer_body, binary.cuts]).toEqual([
        undefined,
        ["1 binary file was left out for holding a secret."],
      ]);
    }),
    seeded(10),
  );
});
