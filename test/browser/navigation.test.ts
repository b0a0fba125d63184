import fs from "node:fs";
import { expect } from "vitest";
import { scenarios, TIME_TO_GET_THERE } from "../support/scenarios.ts";
import type { Route } from "../support/site.ts";

const never: Route = () => {};
const attachment =
  (name: string, body: string): Route =>
  ({ response }) =>
    response.writeHead(200, { "content-disposition": `attachment; filename="${name}"` }).end(body);
const guarded = `<button onclick="onbeforeunload=(e)=>e.preventDefault()">Edit</button><a href=/next>Leave</a>`;
const next = { "/next": "<h1>Next</h1>" };

scenarios({
  "navigate follows redirects of every kind to the end": {
    routes: {
      "/a": ({ html }) => html("", 302, { location: "/b" }),
      "/b": `<script>location="$OTHER/c"</script>`,
      "/c": `<body onload="location.replace('/next')">`,
      ...next,
    },
    steps: `- {navigate: $HERE/a, equals: $OTHER/next, status: 200}`,
  },
  "an HTTP error fails only against status, with a body or without": {
    routes: { "/empty": ({ response }) => response.writeHead(503).end() },
    steps: `- navigate: $HERE/missing\n- {navigate: $HERE/empty, status: 503}\n- {navigate: $HERE/missing, status: 200}`,
    fails: ["assertion", "404"],
  },
  "a script's redirect to a dead server fails": {
    routes: { "/hop": `<script>location="/dead"</script>`, "/dead": ({ response }) => response.destroy() },
    steps: `- navigate: $HERE/hop`,
    fails: ["transport", "/dead", /net::ERR_|NS_ERROR_/],
  },
  "a load that never ends names what it waits for": {
    routes: { "/slow": `<h1>Slow</h1><img src=/stuck.png>`, "/stuck.png": never },
    steps: `- {navigate: $HERE/slow, wait_until: domcontentloaded}\n- {navigate: "$HERE/slow?2", timeout: ${TIME_TO_GET_THERE}}`,
    fails: ["timeout", "stuck.png", "wait_until"],
  },
  "the tab works again after a navigation that got no answer": {
    page: "<h1>Home</h1>",
    routes: { "/stuck": never },
    steps: `- {navigate: $HERE/stuck, timeout: ${TIME_TO_GET_THERE}, on_error: continue}\n- {assert_text: h1, equals: Home}`,
    fails: ["timeout", "/stuck"],
    failsAt: [1],
  },
  "the tab works again however early a navigation runs out of time": {
    page: "<h1>Home</h1>",
    routes: { "/stuck": never },
    steps: [1, 2, 5, 20]
      .map((ms) => `- {navigate: $HERE/stuck, timeout: ${ms}ms, on_error: continue}\n- {assert_text: h1, equals: Home}`)
      .join("\n"),
    fails: ["timeout"],
    failsAt: [1, 3, 5, 7],
  },
  "the next step sees the page that an action led to, parsed to its end": {
    page: `<form action=/streamed><input aria-label=Q></form>`,
    routes: {
      "/streamed": ({ response }) => {
        response
          .writeHead(200, { "content-type": "text/html" })
          .write(`<h1>Results</h1>${" ".repeat(2000)}<script src=/late.js></script><p>Nothing found</p>`);
        response.end();
      },
      "/late.js": ({ response }) => setTimeout(() => response.end(""), 300),
    },
    steps: `- {press: Enter, target: textbox}\n- {assert_hidden: text "Nothing found", timeout: 200ms}`,
    fails: ["assertion", "is visible"],
  },
  "links that go nowhere hold nothing up": {
    page: `<a href="mailto:a@example.test">Mail</a><a href="javascript:void saw('js')">Script</a><a href=#part>Part</a><a href=/app>App</a><a href=/file>File</a>
      <script>navigation.onnavigate=(e)=>e.destination.url.endsWith("/app")&&e.intercept({handler:async()=>saw("app")})</script>`,
    routes: { "/file": attachment("a.txt", "a") },
    steps:
      ["Script", "Part", "App", "File", "Mail"].map((name) => `- click: link "${name}"`).join("\n") +
      "\n- assert_url: /app",
    seen: ["js", "app"],
  },
  "history works within a document, across sites and at its ends": {
    page: `<button onclick="history.pushState(0,'','/pushed')">Push</button>`,
    routes: next,
    steps: `
      - click: button
      - {back: , equals: $HERE/}
      - {forward: , equals: $HERE/pushed}
      - navigate: $OTHER/next
      - {back: , equals: $HERE/pushed}
      - forward
      - forward`,
    fails: ["product", "no later page"],
  },
  "reload and bypass_cache reach the server": {
    routes: { "/cached": ({ html }) => html(`<p>${Math.random()}</p>`, 200, { "cache-control": "max-age=600" }) },
    steps: `
      - navigate: $HERE/cached
      - {text: p, capture: first}
      - navigate: $HERE/
      - navigate: $HERE/cached
      - {text: p, equals: "\${first}"}
      - navigate: $HERE/
      - {navigate: $HERE/cached, bypass_cache: true}
      - {text: p, not_equals: "\${first}", capture: second}
      - {navigate: "$HERE/cached#a", reload: true}
      - {text: p, not_equals: "\${second}"}`,
  },

  "dialogs during a load are answered in turn": {
    routes: { "/asks": `<script>alert("one"); saw(prompt("two", "default"))</script><h1>After</h1>` },
    steps: `- navigate: $HERE/asks\n- {dialog: accept, equals: one}\n- {dialog: accept, equals: two}\n- {assert_text: h1, equals: After}`,
    seen: ["default"],
  },
  "beforeunload can keep the page or let it go": {
    page: guarded,
    routes: next,
    steps: `
      - click: button
      - click: link
      - dialog: dismiss
      - assert_visible: button "Edit"
      - navigate: $HERE/next
      - dialog: dismiss
      - reload
      - dialog: dismiss
      - click: link
      - dialog: accept
      - {eval: location.pathname, equals: /next}`,
  },
  "a confirmed form is on its next page for the next step": {
    page: `<form action=/next onsubmit="return confirm('Sure?')"><button>Send</button></form>`,
    routes: next,
    steps: `- click: button\n- dialog: accept\n- {eval: location.pathname, equals: /next}`,
  },
  "dialogs from eval, a key, a choice, a checkbox and a frame return at once": {
    page: `<input onkeydown="event.key=='Enter'&&alert('key')" oninput="alert('input')"><select onchange="alert('select')"><option>a<option>b</select><input type=checkbox onclick="alert('check')"><iframe src="$OTHER/in"></iframe>`,
    routes: { "/in": `<button onclick="saw(confirm('frame'))">Ask</button>` },
    steps: [
      `eval: alert("eval")`,
      "{press: Enter, target: textbox}",
      "{fill: textbox, text: a}",
      "{select: combobox, option: b}",
      "check: checkbox",
      "click: button",
    ]
      .map(
        (step, i) =>
          `- ${step}\n- {dialog: accept, equals: ${["eval", "key", "input", "select", "check", "frame"][i]}}`,
      )
      .join("\n"),
    seen: ["true"],
  },
  "a dialog from a timer ends a wait at once": {
    steps: `- eval: void setTimeout(() => alert("Session over"), 300)\n- {wait: "#never", timeout: 100s}`,
    fails: ["product", "Session over"],
  },
  "a dialog in the middle of typing is a failure": {
    page: `<input oninput="alert('stop')">`,
    steps: `- {type: textbox, text: abc}`,
    fails: ["product", "stop"],
  },
  "no dialog is a timeout": { steps: `- {dialog: accept, timeout: 200ms}`, fails: ["timeout", "no dialog"] },

  "tabs are found by title, URL and index, and closing one returns to its opener": {
    page: `<title>Home</title><a href=/next target=_blank>Tab</a><button onclick="const w=window.open();w.document.write('<title>Blank</title><button onclick=opener.saw(1)>In</button>');w.document.close()">Write</button>`,
    routes: next,
    steps: `
      - click: link
      - select_page: /next
      - {assert_text: h1, equals: Next}
      - select_page: Home
      - click: button "Write"
      - select_page: 2
      - click: button "In"
      - close_page
      - assert_title: Home
      - {select_page: Nowhere, timeout: ${TIME_TO_GET_THERE}}`,
    seen: ["1"],
    fails: ["timeout", "/next"],
  },
  "downloads of equal names are both kept, and a path is honoured": {
    page: `<a href=/file>Get</a><a href=/file target=_blank>Tab</a>`,
    routes: { "/file": attachment("../a b.csv", "x,y") },
    steps: `
      - {download: link "Get", capture: one}
      - {download: link "Tab", capture: two}
      - {download: link "Get", path: kept/file.csv, capture: three}
      - navigate: $HERE/file`,
    check({ receipt, output }) {
      const files = [1, 2, 3].map((index) => Object.values(receipt.steps[index].captured)[0]);
      expect(new Set(files.map(({ path }) => path)).size).toBe(3);
      expect(files.map(({ path }) => path.startsWith(output))).toEqual([true, true, false]);
      for (const { path } of files) expect(fs.readFileSync(path, "utf8")).toBe("x,y");
      expect(files[2]).toMatchObject({
        path: expect.stringMatching(/playbooks.\d+.kept.file\.csv$/),
        size: 3,
        text: "x,y",
        sha256: expect.stringMatching(/^[0-9a-f]{64}$/),
      });
    },
  },
  "a download that breaks off fails": {
    page: `<a href=/file>Get</a>`,
    routes: {
      "/file": ({ response }) =>
        response
          .writeHead(200, { "content-disposition": "attachment", "content-length": 99_999 })
          .write("x".repeat(5000), () => response.destroy()),
    },
    steps: `- download: link`,
    fails: ["transport", "broke off"],
  },

  "eval takes expressions, statements, bodies and functions": {
    steps: `
      - {eval: "{a: new Date(0), b: undefined}", equals: {a: "1970-01-01T00:00:00.000Z"}}
      - {eval: "const n = 2; n * args", args: 4, equals: 8}
      - {eval: "const n = await Promise.resolve(3); n + 1", equals: 4}
      - {eval: "const n = await 1; return n + args.k", args: {k: 1}, equals: 2}
      - {eval: "(x) => x.length", args: [1, 2], equals: 2}
      - {eval: "var kept = 5; function twice(n) { return 2 * n }"}
      - {eval: "twice(kept) // comment", equals: 10}
      - {eval: "document.body.getBoundingClientRect()", pick: x, equals: 8}
      - {eval: "0/0", equals: NaN}
      - eval: Promise.reject(new Error("no luck"))`,
    fails: ["product", "no luck"],
  },
  "eval tells a syntax error from the page's own": { steps: `- eval: 1 +* 2`, fails: ["usage", "not valid"] },
  "console gives entries by level and kind": {
    page: `<script>console.log("%s has %d%c!", "cart", 2, "color:red", {a: [1], b: "x"}); console.warn("low"); setTimeout(() => { throw new Error("boom") })</script>`,
    steps: `
      - {console: {reload: true, window: 100ms}, pick: 0.text, equals: 'cart has 2! {a: Array(1), b: "x"}'}
      - {console: {eval: "console.info('i'); console.error('e')", level: warning}, expect: {toMatchObject: [{kind: console, level: error, text: e}]}}
      - console: {kind: exception, fail_on_error: true}`,
    fails: ["product", "boom"],
  },
  "teardown is not blocked by the dialog that failed the playbook": {
    page: `<button onclick="confirm('Sure?') && saw('confirmed')">Go</button>`,
    keys: `teardown: [eval: saw('tidied')]`,
    steps: `- click: button\n- click: button`,
    seen: ["tidied"],
    fails: ["product", "Sure?"],
  },
  "teardown is not blocked by a script without end": {
    keys: `teardown: [eval: saw('tidied')]`,
    steps: `- {eval: "saw('spinning'); for (;;);", timeout: ${TIME_TO_GET_THERE}}`,
    seen: ["spinning", "tidied"],
    fails: ["timeout"],
  },
  "a download is not mistaken for the one that the step before it started": {
    page: `<a href=/file?first>First</a><a href=/file?second>Second</a>`,
    routes: {
      "/file": ({ url, response }) => response.writeHead(200, { "content-disposition": "attachment" }).end(url.search),
    },
    steps: `- click: link "First"\n- {download: link "Second", pick: text, equals: "?second"}`,
  },
  "a target is not blamed for a link that led to no page": {
    page: `<a href=/broken>Go</a>`,
    routes: { "/broken": ({ response }) => response.destroy() },
    steps: `- click: link\n- {click: button "Pay", timeout: 1s}`,
    fails: ["selector", /\/broken did not load: (net::ERR_|NS_ERROR_)/],
  },
});
