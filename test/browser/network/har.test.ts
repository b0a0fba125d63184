import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { project, readJson, snapref } from "../../support/cli.ts";
import { scenarios } from "../../support/scenarios.ts";
import { serve } from "../../support/site.ts";

const got = (url: string, options = "{}") =>
  JSON.stringify(`fetch('${url}', ${options}).then((r) => r.text(), () => 'failed')`);
const posted = (url: string, json: string) => got(url, `{method: 'POST', body: JSON.stringify(${json})}`);

describe("a recording", async () => {
  const SECRETS = [
    "visit-of-ada",
    "granted-9f8e7d6c",
    "typed-in-here",
    "eyJhbGciOiJub25lIn0.eyJzdWIiOjF9.",
    "in-the-query",
  ];
  const [cookie, token, password, webToken, key] = SECRETS;
  let count = 0;
  const live = await serve({
    "/": "",
    "/api/in": ({ json }) =>
      json({ token, echo: `for ${token}`, refresh: webToken, labels: { password: "Password" } }, 200, {
        "set-cookie": `sid=${cookie}; HttpOnly`,
      }),
    "/api/count": ({ response, request }) =>
      response.end(`{"n":${++count},"id":9007199254740993,"seen":"${request.headers.cookie}"}`),
    "/api/old": ({ response }) => response.writeHead(302, { location: "/api/bytes" }).end(),
    "/api/bytes": ({ response }) => response.end(Buffer.from([0, 255, 128])),
  });
  const steps = (more: string) => `steps:\n- {mock: "**/api/**", har: _shop.har}\n- navigate: /\n${more}`;
  const cwd = project({
    "playbooks/a.yaml": steps(`
- {eval: ${posted("/api/in", `{user: 'ada', password: '${password}'}`)}, contains: '"password":"Password"'}
- {eval: ${got(`/api/count?api_key=${key}`, `{headers: {authorization: 'Bearer ${token}'}}`)}, contains: '"n":1,"id":9007199254740993'}
- {eval: ${got(`/api/count?api_key=${key}`)}, contains: '"n":2'}`),
    "playbooks/b.yaml": steps(
      `- {eval: "fetch('/api/old').then((r) => r.arrayBuffer()).then((b) => [...new Uint8Array(b)])", equals: [0, 255, 128]}`,
    ),
  });
  const file = path.join(cwd, "playbooks/_shop.har");

  test("has no secrets, replays on another server, and is shared by tests", async () => {
    const run = (origin: string, ...flags: string[]) =>
      snapref(["run", "--base-url", origin, "--fail-on-warning", ...flags], { cwd });
    const recorded = await run(live.origin, "--update-baselines");
    expect(recorded.code, recorded.text).toBe(0);
    const text = fs.readFileSync(file, "utf8");
    for (const secret of SECRETS) expect(text).not.toContain(secret);
    expect(text).not.toMatch(/authorization|set-cookie/i);

    const replayed = await run((await serve({ "/": "" })).other);
    expect([replayed.code, count], replayed.text).toEqual([0, 2]);

    // The count has moved on, so the first test fails, and must leave its entries as they are.
    expect((await run(live.origin, "--update-baselines")).code).toBe(1);
    expect(fs.readFileSync(file, "utf8")).toBe(text);
    expect(readJson(file).log.entries).toHaveLength(5);
  });
});

const entry = (url: string, response: object, request = {}) => ({
  request: { method: "GET", url: `http://127.0.0.1:1${url}`, ...request },
  response: { status: 200, ...response },
});
const har = (...entries: object[]) => JSON.stringify({ log: { entries } });
const says = (text: string) => ({ content: { text } });
const REPLAY = "- {mock: /api/**, har: _a.har}";

scenarios({
  "what other programs write is replayed": {
    files: {
      "_body.txt": "beside",
      "_a.har": `\ufeff${har(
        entry("/api/a?x=1&y=2", { status: 0, _error: "net::ERR_FAILED" }),
        entry("/api/a?x=1&y=2", {
          headers: [
            { name: ":status", value: "200" },
            { name: "Content-Encoding", value: "br" },
            { name: "Content-Length", value: "1" },
          ],
          ...says("café"),
        }),
        entry("/api/cached", { status: 304, content: { text: btoa("kept"), encoding: "base64" } }),
        entry("/api/fresh?_=1700000000000", says("uncached")),
        entry("/api/file", { content: { _file: "_body.txt" } }),
        entry("/api/q", says("one"), { method: "POST", postData: { text: '{"id":1,"op":"a"}' } }),
        entry("/api/q", says("two"), { method: "POST", postData: { text: '{"id":2,"op":"a"}' } }),
      )}`,
    },
    steps: `
${REPLAY}
- {eval: ${got("/api/a?y=2&x=1")}, equals: café}
- {eval: ${got("/api/cached")}, equals: kept}
- {eval: ${got("/api/fresh?_=1800000000001")}, equals: uncached}
- {eval: ${got("/api/file")}, equals: beside}
- {eval: ${posted("/api/q", "{op: 'a', id: 2}")}, equals: two}
- {eval: ${posted("/api/q", "{op: 'a', id: 3}")}, equals: failed}`,
    check: ({ attempt }) =>
      expect(attempt.warnings).toEqual([expect.stringMatching(/has no answer to POST \S+\/api\/q with the body/)]),
  },
  "an older mock takes what the file lacks": {
    files: { "_a.har": har() },
    routes: { "/api/a": ({ response }) => response.end("real") },
    steps: `- {mock: /api/**, pass: true}\n${REPLAY}\n- {eval: ${got("/api/a")}, equals: real}`,
  },
  "a missing file says how to record it": { steps: REPLAY, fails: ["usage", "--update-baselines"] },
  "a broken file gives the line": {
    files: { "_a.har": '{"log":\n{"entries" []}}' },
    steps: REPLAY,
    fails: ["usage", "not JSON at line 2"],
  },
  "a body outside the file's folder is refused": {
    files: { "_a.har": har(entry("/api/a", { content: { _file: "../0/_body.txt" } })) },
    steps: REPLAY,
    fails: ["usage", "entry 1", "outside its own folder"],
  },
});
