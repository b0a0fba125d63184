// A step waits for the work that earlier steps set off, and for nothing else.
import { describe, expect, test } from "vitest";
import { WORK_QUESTION } from "../../browser/work/work-api.ts";
import { ownHome } from "../sessions/home.ts";
import { readJson } from "../support/cli.ts";
import { connectMcp } from "../support/mcp.ts";
import { type Scenario, scenarios } from "../support/scenarios.ts";
import { type Route, serve } from "../support/site.ts";

/** A server that is slower than the next step would be. On a slow machine this proves less, and still passes. */
const slow =
  (body = "{}", type = "application/json", headers = {}): Route =>
  ({ response }) =>
    setTimeout(() => response.writeHead(200, { "content-type": type, ...headers }).end(body), 150);
const script = (code: string) => slow(code, "text/javascript");
const never: Route = () => {};

/** Each step's `waited`, from the report. */
const waits = (output: string, name: string) =>
  readJson(output, "report.json")
    .tests.find((test) => test.name === name)
    .attempts[0].steps.map((step) => step.waited);
const gaveUp =
  (count: number): Scenario["check"] =>
  ({ output, receipt }) =>
    expect(waits(output, receipt.plan).filter((waited) => waited?.gave_up_on)).toHaveLength(count);
const neverWaitedFor =
  (what: RegExp): Scenario["check"] =>
  ({ output, receipt }) =>
    expect(JSON.stringify(waits(output, receipt.plan))).not.toMatch(what);

/** Start runs `code`, which calls `done()` in the end. Next must come after that. */
const thenNext = (code: string, more: Partial<Scenario> = {}): Scenario => ({
  page: `<button id=start>Start</button><button onclick="saw('next')">Next</button>
    <script>const done = () => saw("done"); start.onclick = () => { ${code} }</script>`,
  steps: `- click: button "Start"\n- click: button "Next"`,
  seen: ["done", "next"],
  ...more,
  routes: { "/slow": slow(), "/never": never, ...more.routes },
});
/** `code` is no work: Next is not held up by it. */
const passedOver = (code: string, what: RegExp, more: Partial<Scenario> = {}) =>
  thenNext(code, { seen: ["next"], check: neverWaitedFor(what), ...more });

describe("work", () =>
  scenarios({
    "a fetch, and its body": thenNext(`fetch("/drip").then((answer) => answer.json()).then(done)`, {
      routes: { "/drip": ({ response }) => (response.write("["), setTimeout(() => response.end("]"), 150)) },
    }),
    "an XMLHttpRequest that its own handler sends again": thenNext(`const call = new XMLHttpRequest(); let left = 2;
      (call.onload = () => (left-- ? (call.open("GET", "/slow"), call.send()) : done()))()`),
    "a chain of timers, frames, messages and requests":
      thenNext(`const { port1, port2 } = new MessageChannel(); let left = 30;
      port1.onmessage = () => (left-- ? port2.postMessage(0) : fetch("/slow").then(() => setTimeout(done, 100)));
      setTimeout(() => requestAnimationFrame(() => port2.postMessage(0)), 30)`),
    ...Object.fromEntries(
      Object.entries({
        "a request": `fetch("/slow").then(done)`,
        "a queued event": `onhashchange = () => fetch("/slow").then(done); location.hash = "on"`,
        messages: `const { port1, port2 } = new MessageChannel(); let left = 3000;
          port1.onmessage = () => (left-- ? port2.postMessage(0) : done()); port2.postMessage(0)`,
        "a script": `document.head.append(Object.assign(document.createElement("script"), { src: "/late.js" }))`,
      }).flatMap(([what, code]) => [
        [
          `${what}, begun as a check comes to hold`,
          thenNext(`setTimeout(() => { start.textContent = "Started"; ${code} }, 650)`, {
            steps: `- click: button "Start"\n- {assert_text: "#start", equals: Started}\n- click: button "Next"`,
            routes: { "/late.js": script("done()") },
          }),
        ],
        [
          `${what}, begun by one field before the next is filled`,
          {
            page: `<input id=one><input id=two oninput="saw('next')">
              <script>const done = () => saw("done"); one.oninput = () => { ${code} }</script>`,
            routes: { "/slow": slow(), "/late.js": script("done()") },
            steps: `- {fill: "#one", text: a}\n- {fill: "#two", text: b}`,
            seen: ["done", "next"],
          },
        ],
      ]),
    ),
    "what a long timer goes on to start": thenNext(
      `setTimeout(() => { document.title = "Checking"; fetch("/slow").then(done) }, 650)`,
      { steps: `- click: button "Start"\n- assert_title: Checking\n- click: button "Next"` },
    ),
    ...Object.fromEntries(
      Object.entries({
        "a cookie": `cookieStore.get("xsrf")`,
        "a file's text": `new Blob(["a"]).text()`,
        "a FileReader": `new Promise((onload) => Object.assign(new FileReader(), { onload }).readAsText(new Blob(["a"])))`,
        cryptography: `crypto.subtle.importKey("raw", new Uint8Array(8), "PBKDF2", false, ["deriveBits"]).then((key) =>
    crypto.subtle.deriveBits({ name: "PBKDF2", hash: "SHA-256", salt: new Uint8Array(8), iterations: 40_000 }, key, 256))`,
        "the cache": `caches.open("a").then((cache) => cache.match("/a"))`,
        IndexedDB: `new Promise((oncomplete) => Object.assign(indexedDB.open("a" + Math.random()), {
    onupgradeneeded: ({ target }) => target.result.createObjectStore("rows"),
    onsuccess: ({ target }) => Object.assign(target.result.transaction("rows", "readwrite"), { oncomplete }).objectStore("rows").put(1, 1) }))`,
      }).map(([what, task]) => [
        `a request that follows ${what}`,
        // Several times over, because a single one may be done before the next step looks.
        thenNext(`(async () => { for (let n = 0; n < 4; n++) await ${task}; await fetch("/slow"); done() })()`),
      ]),
    ),
    "a request that follows an animation": thenNext(
      `start.animate({ opacity: [1, 0.5] }, 90).finished.then(() => fetch("/slow")).then(done)`,
    ),
    "a loop that ends": thenNext(`let left = 5; (function tick() { left-- ? setTimeout(tick, 30) : done() })()`),
    "a module that imports another": thenNext(`import("/a.js")`, {
      routes: { "/a.js": script(`import "/b.js"`), "/b.js": script("done()") },
    }),
    "a request in a cross-site frame that is still loading": thenNext(
      `start.insertAdjacentHTML("afterend", '<iframe src="$OTHER/frame"></iframe>')`,
      {
        routes: { "/frame": `<script>fetch("/slow").then(() => saw("done"))</script>` },
      },
    ),
    "a request in a frame that is added while the tab is being asked": thenNext(
      `addEventListener("${WORK_QUESTION}", () => start.insertAdjacentHTML("afterend", '<iframe src="/frame"></iframe>'), { once: true })`,
      { routes: { "/frame": `<script>fetch("/slow").then(() => saw("done"))</script>` } },
    ),
    "a copy of an answer": thenNext(`fetch("/drip").then((answer) => answer.clone().text()).then(done)`, {
      routes: { "/drip": ({ response }) => (response.write("["), setTimeout(() => response.end("]"), 150)) },
    }),
    "a timer whose code is a text": thenNext(`setTimeout("done()", 100)`),
    "a popup's request": thenNext(`open("/popup")`, {
      routes: { "/popup": `<script>fetch("/slow").then(() => saw("done"))</script>` },
    }),
    "in a document that a script has written": {
      page: `<script>onload = () => { document.open();
        document.write(\`<button onclick="fetch('/slow').then(() => saw('done'))">Start</button><button onclick="saw('next')">Next</button>\`);
        document.close() }</script>`,
      routes: { "/slow": slow() },
      steps: `- click: button "Start"\n- click: button "Next"`,
      seen: ["done", "next"],
    },
    "a load whose pauses look alike is no loop": {
      page: `<button onclick="saw('next')">Next</button><script type=module>
        for (let n = 0; n < 8; n++) { await new Promise((resolve) => setTimeout(resolve, 1)); await fetch("/slow?part=" + n) }
        saw("done")</script>`,
      routes: { "/slow": slow() },
      steps: `- click: button`,
      check: ({ output, receipt, seen }) => {
        // Only a machine that is slow enough to reach the limit may go on before the end.
        const waited = waits(output, receipt.plan)[1];
        expect(seen[0] === "done" || waited.duration_ms >= 1990).toBe(true);
      },
    },
    "that outlasted the wait does not hide a request for something else": thenNext(
      `window.n = (window.n ?? 0) + 1; fetch("/orders/" + n).then(done)`,
      {
        routes: { "/orders/1": never, "/orders/2": slow() },
        steps: `- click: button "Start"\n- click: button "Start"\n- click: button "Next"`,
      },
    ),
    "that begins just after a wait has given up is waited for": thenNext(
      `if (window.isPressed) return; window.isPressed = true; fetch("/never");
      addEventListener("${WORK_QUESTION}", ({ detail }) => {
        if (JSON.parse(detail).giveUp) window.late ??= Promise.resolve().then(() => fetch("/slow")).then(done);
      })`,
      { steps: `- click: button "Start"\n- click: button "Start"\n- click: button "Next"` },
    ),
    "keeps a secret URL masked in the report": thenNext(`fetch("/slow?for=zebra-quokka").then(done)`, {
      keys: `secrets: [hook]\nvars: {hook: "$HERE/slow?for=zebra-quokka"}`,
      check: neverWaitedFor(/zebra/),
    }),
    "before a request step": thenNext(`fetch("/slow").then(done)`, {
      steps: `- click: button "Start"\n- {request: $HERE/saw, body: next}`,
    }),
    "before another user's step": thenNext(`fetch("/slow").then(done)`, {
      routes: { "/other": `<script>saw("next")</script>` },
      steps: `- click: button "Start"\n- {navigate: $HERE/other, as: bob}`,
    }),
    "is named in the report, with its secrets masked": thenNext(`fetch("/never?token=abc123def", { method: "post" })`, {
      seen: ["next"],
      check: ({ output, receipt }) =>
        expect(waits(output, receipt.plan)[2].gave_up_on).toEqual([
          expect.stringMatching(/^POST http:.*\/never\?token=\[redacted\]$/),
        ]),
    }),
    "that outlasted the wait is not waited for again, also with a new id or on a new page": thenNext(
      `fetch("/never?at=" + Date.now())`,
      {
        steps: `- click: button "Start"\n- {click: button "Start", timeout: 1900ms}\n- reload\n- click: button "Start"\n- click: button "Next"`,
        seen: ["next"],
        check: gaveUp(1),
      },
    ),
    "an endless loop of the page's load is given up for good": {
      page: `<button onclick="saw('go')">Go</button><script>(function draw() { requestAnimationFrame(draw) })()</script>`,
      steps: `- click: button\n- click: button\n- assert_hidden: alert`,
      seen: ["go", "go"],
      check: ({ output, receipt }) =>
        expect(JSON.stringify(waits(output, receipt.plan).slice(2))).not.toContain("animation"),
    },
  }));

describe("no work", () =>
  scenarios({
    "a picture, a beacon and an event stream": passedOver(
      `new Image().src = "/never"; navigator.sendBeacon("/never"); new EventSource("/never")`,
      /never/,
    ),
    "a body that is streamed or left unread": thenNext(
      `fetch("/open").then(({ body }) => body.getReader().read()); fetch("/open")`,
      {
        routes: {
          "/open": ({ response }) => response.writeHead(200, { "content-type": "application/x-ndjson" }).write("1\n"),
        },
        seen: ["next"],
        check: gaveUp(0),
      },
    ),
    "what an interval starts": passedOver(
      `let left = 3; setInterval(async () => { await 0; await 0; if (left-- > 0) fetch("/never") }, 1)`,
      /never/,
    ),
    "what a loop of long timers starts, after its first round": passedOver(
      `let round = 0; (function poll() { setTimeout(() => fetch(++round < 2 ? "/slow?" + round : "/never").then(poll) && (document.title = round), 650) })()`,
      /never/,
      { steps: `- click: button "Start"\n- {assert_title: "2", timeout: 20s}\n- click: button "Next"` },
    ),
    "an interval that is known to repeat": passedOver(`setInterval(() => (document.title = "Ticked"), 500)`, /timer/, {
      steps: `- click: button "Start"\n- assert_title: Ticked\n- click: button "Start"\n- assert_hidden: alert\n- click: button "Next"`,
    }),
    "a long timer, and one that was cleared": passedOver(
      `setTimeout(done, 600_000); clearTimeout(setTimeout(done, 77)); clearInterval(setTimeout(done, 77))`,
      /timer/,
    ),
    "a worker's script": thenNext(`new Worker("/worker.js")`, {
      routes: { "/worker.js": script("") },
      seen: ["next"],
      check: gaveUp(0),
    }),
    "a frame that may run no script": passedOver(
      `start.insertAdjacentHTML("afterend", '<iframe sandbox="allow-same-origin" srcdoc="Ad"></iframe><iframe sandbox src="$OTHER/ad"></iframe>')`,
      /gave_up/,
      {
        routes: { "/ad": "Ad" },
        steps: `- click: button "Start"\n- {assert_count: text "Ad", equals: 2}\n- click: button "Next"`,
      },
    ),
    "a timer under the clock": passedOver(`setTimeout(done, 77)`, /77ms/, {
      steps: `- clock: 2031-04-05\n- click: button "Start"\n- click: button "Next"`,
    }),
    "a mock's delay": thenNext(`fetch("/slow").then(done)`, {
      steps: `- {mock: /slow, json: {}, delay: 1h}\n- click: button "Start"\n- click: button "Next"`,
      seen: ["next"],
      check: gaveUp(0),
    }),
    "anything, for eval and text": passedOver(`fetch("/never")`, /never/, {
      steps: `- click: button "Start"\n- text: button "Next"\n- eval: saw("next")`,
    }),
    "anything, when the playbook says so": passedOver(`fetch("/never")`, /never/, { keys: "wait_for_work: false" }),
    "anything, in a fragment that is included so": passedOver(`fetch("/never")`, /never/, {
      files: { "_next.yaml": `- click: button "Next"` },
      steps: `- click: button "Start"\n- {include: _next.yaml, wait_for_work: false}`,
    }),
  }));

describe("a check for absence", () => {
  const late = (step: string, code = `fetch("/slow").then(show)`): Scenario => ({
    page: `<button id=save>Save</button><p id=note>Fine</p>
      <script>const show = () => { note.textContent = document.title = "Failed"; fetch("/log") }; save.onclick = () => { ${code} }</script>`,
    routes: { "/slow": slow() },
    steps: `- click: button\n- {${step}, timeout: 100ms}`,
    fails: ["assertion"],
  });
  scenarios({
    "of an element": late(`assert_hidden: text "Failed"`),
    "of an element, after a debounce": late(`assert_count: text "Failed", at_most: 0`, `setTimeout(show, 590)`),
    "after a debounce that is made of an interval": late(
      `assert_hidden: text "Failed"`,
      `const id = setInterval(() => { fetch("/slow").then(show); clearInterval(id) }, 300)`,
    ),
    "after a debounce that looks like the page's endless loop": {
      ...late(`assert_hidden: text "Failed"`, `sleep().then(show)`),
      steps: `- eval: "void (async (sleep) => { for (;;) await sleep() })(window.sleep = () => new Promise((resolve) => setTimeout(resolve, 550)))"
- assert_hidden: alert\n- click: button\n- {assert_hidden: text "Failed", timeout: 100ms}`,
    },
    "after a request like one that was slow once": {
      ...late(
        `assert_hidden: text "Failed"`,
        `fetch("/cold").then(() => (document.title ? show() : (document.title = "Warm")))`,
      ),
      routes: {
        "/cold": async (exchange) => (await exchange.sees("let go"), (slow() as Function)(exchange)),
      },
      steps: `- click: button\n- assert_hidden: alert\n- eval: saw("let go")\n- assert_title: Warm
- click: button\n- {assert_hidden: text "Failed", timeout: 100ms}`,
      seen: ["let go"],
    },
    "after a view transition": late(`assert_hidden: text "Failed"`, `document.startViewTransition({ update: show })`),
    "of a text": late(`assert_text: p, expect: {not: {toContain: Fail}}`),
    "of any text": {
      ...late(`assert_attribute: p, name: title, equals: null`, `fetch("/slow").then(() => (note.title = "Bad"))`),
    },
    "of a title": late(`assert_title: {not_equals: Failed}`),
    "of a console error": {
      ...late(`console: {fail_on_error: true}`, `fetch("/slow").then(() => console.error("late"))`),
      steps: "- click: button\n- console: {fail_on_error: true}",
      fails: ["product", "late"],
    },
    "of a request": late(`assert_request: /log, times: 0`),
    "says when it held at first": {
      // The page stays busy until it has been asked about its work several times, which is after the first look.
      ...late(
        `assert_hidden: text "Failed"`,
        `const stop = new AbortController(); let asked = 0;
        addEventListener("${WORK_QUESTION}", () => ++asked > 6 && stop.abort());
        fetch("/never", { signal: stop.signal }).catch(show)`,
      ),
      routes: { "/never": never },
      fails: ["assertion", /held at first[^]*wait_for_work: false/],
    },
  });
});

describe("a click", () => {
  const pending = (start: string, page = ""): Partial<Scenario> => ({
    page: `<button id=start>Start</button><p id=box>${page}</p>
      <script>const cancel = "<button onclick=saw(1)>Cancel</button>"; start.onclick = () => { fetch("/never"); ${start} }</script>`,
    routes: { "/never": never },
    seen: ["1"],
  });
  const steps = `- click: button "Start"\n- click: {role: button, name: Cancel, nth: -1}`;
  const old = `<button id=old onclick=saw(1)>Cancel</button>`;
  scenarios({
    "goes at once on what the action added": { ...pending(`box.innerHTML = cancel`), steps, check: gaveUp(0) },
    "goes at once on what an action added that came straight after a check": {
      ...pending(`box.innerHTML = cancel`),
      steps: `- assert_visible: button "Start"\n${steps}`,
      check: gaveUp(0),
    },
    "goes as soon as that appears": {
      ...pending(`setTimeout(() => (box.innerHTML = cancel), 50)`),
      steps,
      check: gaveUp(0),
    },
    ...Object.fromEntries(
      [
        'assert_visible: button "Start"',
        'text: button "Start"',
        "{ press: Enter, when: { visible: dialog }, wait_for_work: false }",
      ].map((between) => [
        `goes at once after a step that is no action: ${between}`,
        {
          ...pending(`box.innerHTML = cancel`),
          steps: steps.replace("\n", `\n- ${between}\n`),
          check: gaveUp(0),
        },
      ]),
    ),
    "goes at once on what the first of several presses added": {
      ...pending(`box.innerHTML ||= cancel`),
      steps: `- {press: Enter, target: button "Start", times: 3}\n- click: button "Cancel"\n- click: button "Cancel"`,
      seen: ["1", "1"],
      check: ({ output, receipt }) => expect(waits(output, receipt.plan)[2]?.gave_up_on).toBeUndefined(),
    },
    "goes at once on what the action added, though the page sent itself input during a check": {
      ...pending(
        `box.innerHTML = cancel; setTimeout(() => (dispatchEvent(new Event("input")), (start.innerText = "Started")), 300)`,
      ),
      steps: steps.replace("\n", `\n- {assert_text: "#start", equals: Started}\n`),
      check: gaveUp(0),
    },
    "waits on what an action added that did not wait itself, after a check too": {
      ...pending(`box.innerHTML = cancel`),
      steps: `- assert_visible: button "Start"\n- {click: button "Start", wait_for_work: false}\n- click: button "Cancel"`,
      check: gaveUp(1),
    },
    "goes at once beside a twin that was there": {
      ...pending(`box.insertAdjacentHTML("beforeend", cancel)`, old),
      steps,
      check: gaveUp(0),
    },
    "goes at once on what a key press showed": {
      ...pending(`old.hidden = false`, old.replace("id=old", "id=old hidden")),
      steps: `- focus: button "Start"\n- press: Enter\n- click_text: Cancel`,
      check: gaveUp(0),
    },
    ...Object.fromEntries(
      ["position:fixed;bottom:0;translate:0 300%", "scale:0", "height:0;overflow:hidden", "opacity:0"].map((style) => [
        `goes at once on what loses ${style}`,
        {
          ...pending(
            `box.style.translate = box.style.scale = box.style.height = box.style.opacity = ""`,
            `${old}<script>box.style = "${style}"</script>`,
          ),
          steps,
          check: gaveUp(0),
        },
      ]),
    ),
    "goes at once on an input that is given new words": {
      ...pending(`old.value = "Cancel"`, `<input id=old type=button value=Idle onclick=saw(1)>`),
      steps,
      check: gaveUp(0),
    },
    "goes at once on a button that is given another type": {
      ...pending(`old.type = "reset"`, old),
      steps,
      check: gaveUp(0),
    },
    "waits on what was there all along, though transparent": {
      ...pending("", old.replace("id=old", "style=opacity:0")),
      steps,
      check: gaveUp(1),
    },
    "goes at once on an icon that is given another test id": {
      ...pending(`old.dataset.testid = "stop"`, `<button id=old class=icon data-testid=send onclick=saw(1)></button>`),
      steps: `- click: button "Start"\n- click: testid "stop"`,
      check: gaveUp(0),
    },
    "that finds its target gone after the wait says how to go sooner": {
      // The page stays busy until it has been asked about its work several times, which is after the first look.
      page: `<button id=start>Start</button><button id=cancel>Cancel</button><script>start.onclick = () => {
    const stop = new AbortController(); let asked = 0;
    addEventListener("${WORK_QUESTION}", () => ++asked > 6 && stop.abort());
    fetch("/never", { signal: stop.signal }).catch(() => cancel.remove()) }</script>`,
      routes: { "/never": never },
      steps: `- click: button "Start"\n- {click: button "Cancel", timeout: 100ms}`,
      fails: ["selector", /there at first[^]*wait_for_work: false/],
    },
    "waits on what was only drawn again": { ...pending(`box.innerHTML = cancel`, old), steps, check: gaveUp(1) },
    "waits on what an earlier action showed": {
      ...pending(`box.innerHTML = cancel`),
      steps: `- click: button "Start"\n- {hover: button "Start", wait_for_work: false}\n- click: button "Cancel"`,
      check: gaveUp(1),
    },
  });
});

describe("the page's own functions", () =>
  scenarios({
    "look and behave as before": {
      page: `<script>const failure = (work) => { try { work() } catch (error) { return error.name } };
        for (const own of [setTimeout, fetch, requestAnimationFrame, XMLHttpRequest.prototype.send]) saw([own, own.length, "prototype" in own]);
        saw([failure(() => setTimeout.call({}, () => {})), failure(() => new setTimeout()), failure(() => requestAnimationFrame())]);
        saw(setTimeout.toString.call(() => 1));
        setTimeout(function (a) { "use strict"; saw([this === window, a]); requestAnimationFrame((time) => saw(typeof time)) }, "1", "given")</script>`,
      steps: `- assert_hidden: alert`,
      seen: [
        "function setTimeout() { [native code] },1,false",
        "function fetch() { [native code] },1,false",
        "function requestAnimationFrame() { [native code] },1,false",
        "function send() { [native code] },0,false",
        "TypeError,TypeError,TypeError",
        "() => 1",
        "true,given",
        "number",
      ],
    },
    "still work when they are borrowed from a frame that is then removed": {
      page: `<body><script>const frame = document.body.appendChild(document.createElement("iframe"));
        const [later, get] = [frame.contentWindow.setTimeout.bind(window), frame.contentWindow.fetch.bind(window)];
        frame.remove();
        later(() => get("/").then(() => (document.title = "Fetched")))</script>`,
      steps: `- assert_title: Fetched`,
    },
    "let page_errors: fail see what the last action's work throws": {
      keys: "page_errors: fail",
      page: `<button onclick="fetch('/slow').then(() => { throw new Error('late') })">Go</button>`,
      routes: { "/slow": slow() },
      steps: `- click: button`,
      fails: ["product", "late"],
      failsAt: [2],
    },
    "still report a failed fetch and a timer's error, in the page's own code": {
      page: `<script src=/app.js></script>`,
      routes: {
        "/app.js": script(`fetch("/cut");\nsetTimeout(() => { throw new Error("late") })`),
        "/cut": ({ response }) => response.destroy(),
      },
      steps: `- assert_hidden: alert\n- {console: {kind: exception}, capture: thrown}`,
      check({ receipt }) {
        const { thrown } = receipt.steps[2].captured;
        expect(thrown.map(({ url, line }) => `${url.split("/").at(-1)}:${line}`).sort()).toEqual([
          "app.js:1",
          "app.js:2",
        ]);
        expect(JSON.stringify(thrown)).not.toContain("snapref");
      },
    },
  }));

test("the config switches it off, a playbook switches it on again, and Starlark's visible() waits", async () => {
  const { origin } = await serve({
    "/": `<script>fetch("/slow").then(() => (document.body.innerHTML = "<h1>Late</h1>"))</script>`,
    "/slow": slow(),
    "/plain": `<script>document.title = Function.prototype.toString.call(setTimeout)</script>`,
  });
  const { run } = ownHome({
    "snapref.config.mjs": `export default { baseUrl: "${origin}", waitForWork: false };`,
    "playbooks/on.star": `playbook(wait_for_work = True)\nnav("/")\nassert_that(visible("h1"), equals = True)`,
    "playbooks/off.yaml": `steps:\n- navigate: /plain\n- assert_title: function setTimeout()`,
  });
  const { code, text } = await run("run");
  expect(code, text).toBe(0);
});

test("an agent's reply tells what came of its action, and what is still unfinished", async () => {
  const { origin } = await serve({
    "/": `<button onclick="fetch('/slow').then(() => (note.textContent = 'Card declined'))">Pay</button>
      <button onclick="fetch('/never')">Export</button><p role=alert id=note></p>`,
    "/slow": slow(),
    "/never": never,
  });
  const { use } = await connectMcp(["--allow-drive"], ownHome());
  await use("navigate", { url: origin });
  expect(await use("click", { target: 'button "Pay"' })).toContain('alert "Card declined"');
  expect(await use("click", { target: 'button "Export"' })).toContain(`still unfinished "GET ${origin}/never"`);
});

test("an agent's reply tells of a toast with no role, and of what follows a debounce", async () => {
  const { origin } = await serve({
    "/": `<input aria-label=Name oninput="setTimeout(() => (toasts.innerHTML = '<li>Name is taken</li>'), 300)">
      <section aria-live=polite><ol id=toasts style="position: fixed"></ol></section>`,
  });
  const { use } = await connectMcp(["--allow-drive"], ownHome());
  await use("navigate", { url: origin });
  expect(await use("act", { steps: [{ fill: "textbox", text: "ada" }] })).toContain('status "Name is taken"');
});

test("an agent's slow request is waited for again once it has been answered", async () => {
  const site = await serve({
    "/": `<button onclick="fetch('/save').then((answer) => answer.text()).then((text) => (note.textContent = text))">Save</button><p role=alert id=note></p>`,
    "/save": async (exchange) =>
      site.seen.length > 0
        ? (slow("Refused") as Function)(exchange)
        : exchange.sees("let go").then(() => exchange.response.end("Saved")),
  });
  const { use } = await connectMcp(["--allow-drive"], ownHome());
  await use("navigate", { url: site.origin });
  expect(await use("click", { target: "button" })).toContain("still unfinished");
  await use("act", { steps: [{ eval: "saw('let go')" }, { wait_text: "Saved" }] });
  expect(await use("click", { target: "button" })).toContain('alert "Refused"');
});
