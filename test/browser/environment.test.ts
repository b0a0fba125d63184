import { expect } from "vitest";
import { scenarios } from "../support/scenarios.ts";
import type { Route } from "../support/site.ts";

const echo: Route = ({ request: { headers }, html }) =>
  html(`<p>${headers.cookie ?? "none"}</p><q>${headers["user-agent"]}</q>`);
const MEDIA = `["(prefers-reduced-motion)", "(forced-colors)", "print", "(prefers-color-scheme: dark)"].map((query) => +matchMedia(query).matches).join("")`;
const RFC_KEY = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

scenarios({
  "init scripts run once and in order before each later page, frame and popup": {
    routes: {
      "/next": `<script>saw(marks)</script><iframe src="$OTHER/frame"></iframe><button onclick="window.open('/frame')">Open</button>`,
      "/frame": "<script>saw(marks)</script><h1>Here</h1>",
    },
    files: { "_b.js": "const mark = 'b'; marks += mark // the end" },
    steps: `
      - init_script: const mark = "a"; window.marks = (window.marks ?? "") + mark
      - {init_script: , file: _b.js}
      - {eval: typeof marks, equals: undefined}
      - navigate: $HERE/next
      - click: button
      - select_page: frame
      - wait_text: Here`,
    seen: ["ab", "ab", "ab"],
  },
  "an init script that uses storage does not throw in an empty tab": {
    keys: "page_errors: fail",
    routes: { "/next": "<script>saw(localStorage.plan)</script>" },
    steps: `
      - {init_script: localStorage.plan = "pro", as: new}
      - {navigate: $HERE/next, as: new}`,
    seen: ["pro"],
    check: ({ attempt }) => expect(attempt.warnings ?? []).toEqual([]),
  },
  "a faulty init script fails its own step": { steps: "- init_script: if (", fails: ["usage", "not valid"] },
  "cookies are set, listed and cleared, and a session's is masked": {
    routes: { "/echo": echo },
    steps: `
      - {set_cookie: sid, value: of-this-visit, http_only: true, same_site: Strict, expires: 1h}
      - {set_cookie: theme, value: dark}
      - {set_cookie: far, value: away, url: $OTHER/}
      - navigate: $HERE/echo
      - {assert_text: p, equals: sid=of-this-visit; theme=dark}
      - {eval: document.cookie, equals: theme=dark}
      - {cookies: sid, pick: "0", expect: {toMatchObject: {http_only: true, same_site: Strict, domain: 127.0.0.1}}}
      - clear_cookies: sid
      - {clear_cookies: , domain: localhost}
      - {cookies: , expect: {toMatchObject: [{name: theme, expires: null}]}}`,
    check: ({ receipt }) => expect(receipt.steps[5].assert.actual).toBe("sid=[redacted]; theme=dark"),
  },
  "a cookie that the browser refuses fails": {
    steps: "- {set_cookie: a, value: b, same_site: None, secure: false}",
    fails: ["usage", "did not keep the cookie"],
  },
  "media and the user agent are emulated, and a step changes only what it names": {
    keys: "emulate: {reduced_motion: reduce, forced_colors: active, color_scheme: dark, user_agent: Probe/1}",
    page: echo,
    steps: `
      - {assert_text: q, equals: Probe/1}
      - {eval: '${MEDIA}', equals: "1101"}
      - emulate: {media: print, forced_colors: none, user_agent: Probe/2}
      - {eval: '${MEDIA}', regex: ^101}
      - {request: $HERE/, pick: body, contains: Probe/2}
      - emulate: {media: screen}
      - new_page: $HERE/
      - {assert_text: q, equals: Probe/2}
      - {eval: '${MEDIA}', equals: "1001"}`,
  },
  "a running clock fires timers by itself, carries on in the next page, and can stop": {
    routes: {
      "/next": `<script>setTimeout(() => document.title = new Date().getUTCFullYear(), 150); setTimeout(() => saw("late"), 3.6e6)</script>`,
    },
    steps: `
      - {clock: 2031-04-05T10:00:00Z, running: true}
      - navigate: $HERE/next
      - assert_title: "2031"
      - {verb: clock, advance: 1h}
      - reload
      - assert_title: "2031"
      - {eval: new Date().getUTCHours(), equals: 11}
      - {verb: clock, running: false}
      - {eval: Date.now(), capture: stopped}
      - reload
      - {eval: Date.now(), equals: "\${stopped}"}`,
    seen: ["late"],
  },
  "one-time codes agree with RFC 6238, and the key is masked": {
    steps: `
      - {totp: gezd gnbv gy3t qojq gezd gnbv gy3t qojq, time: "2005-03-18T01:58:29Z", digits: 8, equals: "07081804"}
      - {totp: "otpauth://totp/Shop?secret=${RFC_KEY}GEZDGNBVGY3TQOJQGEZA&algorithm=SHA256&digits=8", time: "1970-01-01T00:00:59Z", equals: "46119246"}
      - {totp: ${RFC_KEY}, regex: '^\\d{6}$'}
      - totp: not base 32!`,
    fails: ["usage", "neither a base32 key"],
    check: ({ attempt }) => expect(JSON.stringify(attempt)).not.toMatch(/gezd/i),
  },
});
