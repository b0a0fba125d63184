import fs from "node:fs";
import path from "node:path";
import { PNG } from "pngjs";
import { expect } from "vitest";
import { scenarios, type Scenario } from "../support/scenarios.ts";

const [RED, BLUE, MASK] = ["255,0,0", "0,0,255", "255,0,255"];
const box = (colour: string, style = "") => `<div style="width:100px;height:50px;background:${colour};${style}"></div>`;

/** Checks each screenshot's size, and the colours at some of its pixels. */
const pictures =
  (...expected: [size: string, ...pixels: [x: number, y: number, colour: string][]][]): Scenario["check"] =>
  ({ receipt, output }) => {
    const taken = receipt.steps
      .filter((step) => step.screenshot)
      .map((step) => PNG.sync.read(fs.readFileSync(path.resolve(output, step.screenshot))));
    const colourAt = (png: PNG, x: number, y: number) =>
      png.data
        .subarray((y * png.width + x) * 4)
        .subarray(0, 3)
        .join();
    expect(
      taken.map((png: PNG, i: number) => [
        `${png.width}x${png.height}`,
        ...expected[i]!.slice(1).map(([x, y]) => [x, y, colourAt(png, x, y)]),
      ]),
    ).toEqual(expected);
  };

/** A page that is larger than its viewport both ways, with a red box in its middle and a blue one in its top left corner. */
const flowing = (style: string): Scenario => ({
  page: `<body style="margin:0;${style}"><div style="position:relative;width:900px;height:800px">
    <main style="position:absolute;left:400px;top:375px">${box("red")}</main><aside style="position:absolute;left:0;top:0">${box("blue")}</aside></div>`,
  keys: "emulate: {width: 300, height: 200}",
  steps: `- {screenshot: , mask: [aside]}\n- {screenshot: , target: main}\n- {screenshot: , screenshot_mode: viewport}
- {screenshot: , screenshot_mode: viewport, mask: [main]}\n- {screenshot: , mask: [main]}`,
  check: pictures(
    ["900x800", [0, 0, MASK], [99, 49, MASK], [400, 375, RED]],
    ["100x50", [0, 0, RED], [99, 49, RED]],
    ["300x200", [100, 75, RED], [199, 124, RED]],
    ["300x200", [100, 75, MASK], [199, 124, MASK]],
    ["900x800", [0, 0, BLUE], [400, 375, MASK], [499, 424, MASK]],
  ),
});
const FLOWS = ["horizontal-tb", "vertical-rl", "vertical-lr", "sideways-lr"].flatMap((mode) =>
  ["ltr", "rtl"].map((direction) => `writing-mode:${mode};direction:${direction}`),
);

scenarios({
  ...Object.fromEntries(FLOWS.map((style) => [`pictures show the right area with ${style}`, flowing(style)])),
  "a phone pictures the right area of a wide right-to-left page": {
    page: `<html dir=rtl><meta name=viewport content="width=device-width,minimum-scale=1"><body style="margin:0"><div style="width:1200px">${box("blue")}<main style="width:100px;margin-right:800px">${box("red")}</main></div>`,
    keys: "emulate: {device: iPhone SE}",
    steps: `- {screenshot: , screenshot_mode: viewport}\n- {screenshot: , target: main}\n- {screenshot: , target: main, mask: [main]}`,
    check: pictures(
      ["375x667", [370, 5, BLUE]],
      ["100x50", [1, 1, RED], [98, 48, RED]],
      ["100x50", [1, 1, MASK], [98, 48, MASK]],
    ),
  },
  "the page hears no resize from a full-page picture, and still hears a real one": {
    page: `<iframe src=/in style="width:90%"></iframe><div style="height:3000px"></div><script>onresize = () => (saw(innerWidth), document.title = "resized")</script>`,
    routes: { "/in": `<script>onresize = () => parent.innerWidth === 700 || saw("frame")</script>` },
    steps: `- screenshot:\n- screenshot:\n- viewport: 700x500\n- assert_title: resized`,
    seen: ["700"],
  },
  "a full page is drawn to its end without scrolling or resizing it": {
    page: `<body style="margin:0"><div style="height:100vh;background:red"></div><div style="height:19000px"></div>${box("blue")}<script>onscroll=()=>saw("scroll")</script>`,
    keys: "emulate: {width: 300, height: 200}",
    steps: "- screenshot:",
    seen: [],
    check: pictures(["300x19250", [5, 199, RED], [5, 201, "255,255,255"], [5, 19249, BLUE]]),
  },
  "a scrolled page gives its view, or all of it from the top": {
    page: `<body style="margin:0">${box("red")}<div style="height:950px"></div>${box("blue", "height:500px")}`,
    keys: "emulate: {width: 300, height: 200, device_scale_factor: 2}",
    steps: `- eval: scrollTo(0, 1000)\n- {screenshot: , screenshot_mode: viewport}\n- screenshot:\n- {eval: scrollY, equals: 1000}`,
    check: pictures(["300x200", [5, 5, BLUE]], ["300x1500", [5, 5, RED], [5, 1005, BLUE]]),
  },
  "an element is pictured whole, in a frame too, and masks are painted over": {
    page: `<div style="height:2000px"></div><main style="width:100px">${box("red")}<aside>${box("blue", "height:1200px")}</aside></main><iframe src="$OTHER/in"></iframe>`,
    routes: { "/in": `<p style="margin:30px;width:40px;height:20px;background:blue"></p>` },
    steps: `- {screenshot: , target: main}\n- {screenshot: , target: main, mask: [aside]}\n- {screenshot: , target: p}\n- {screenshot: , target: p, mask: p}\n- {assert_count: div, equals: 3}`,
    check: pictures(
      ["100x1250", [0, 0, RED], [99, 1249, BLUE]],
      ["100x1250", [0, 49, RED], [0, 50, MASK], [99, 1249, MASK]],
      ["40x20", [0, 0, BLUE], [39, 19, BLUE]],
      ["40x20", [0, 0, MASK]],
    ),
  },
  "another site's frame is drawn in every picture of a series": {
    page: `<div style="height:2000px"></div><iframe src="$OTHER/in"></iframe>`,
    routes: { "/in": `<p style="margin:30px;width:40px;height:20px;background:blue"></p>` },
    steps: "- {screenshot: , target: p}\n".repeat(12),
    check: pictures(...Array(12).fill(["40x20", [0, 0, BLUE]])),
  },
  "a mask is painted in another site's frame that is slow to draw": {
    page: `<body style="margin:0"><iframe style="border:0" src="$OTHER/in"></iframe>`,
    routes: {
      "/in": `<body style="margin:0"><main>${box("blue")}</main><script>const spin = () => { for (const end = Date.now() + 300; Date.now() < end; ); };
        new MutationObserver(() => requestAnimationFrame(spin)).observe(document.documentElement, { childList: true })</script>`,
    },
    keys: "emulate: {width: 300, height: 200}",
    steps: "- {screenshot: , mask: main}",
    check: pictures(["300x200", [5, 5, MASK]]),
  },
  "a fixed element is pictured in another site's frame, far down": {
    page: `<div style="height:4000px"></div><iframe src="$OTHER/in"></iframe>`,
    routes: { "/in": box("red", "position:fixed;bottom:0") },
    steps: `- {screenshot: , target: 'div[style*="fixed"]'}`,
    check: pictures(["100x50", [0, 0, RED], [99, 49, RED]]),
  },
  "a WebGL canvas is drawn": {
    page: `<canvas width=20 height=20></canvas><script>const gl = document.querySelector("canvas").getContext("webgl");
      gl.clearColor(0, 0, 1, 1); gl.clear(gl.COLOR_BUFFER_BIT)</script>`,
    steps: `- {screenshot: , target: canvas}`,
    check: pictures(["20x20", [10, 10, BLUE]]),
  },
  "a phone's viewport has the screen's size, whatever the page's": {
    page: `<body style="margin:0;background:red">`,
    keys: "emulate: {device: Pixel 7}",
    steps: `- {screenshot: , screenshot_mode: viewport}`,
    check: pictures(["412x915", [411, 914, RED]]),
  },
  "a secret in a plain field is pictured as a password is": {
    page: `<style>input{border:0;outline:0;caret-color:transparent;display:block;font:16px monospace}</style><input id=a><input id=b type=password>`,
    keys: "vars: {api_token: tok-12345678}",
    steps: `
      - {fill: "#a", text: "\${api_token}"}
      - {fill: "#b", text: "\${api_token}"}
      - {screenshot: , target: "#a"}
      - {screenshot: , target: "#b"}
      - {eval: a.outerHTML, equals: <input id="a">}`,
    check({ receipt, output }) {
      const [plain, password] = [3, 4].map((index) =>
        fs.readFileSync(path.resolve(output, receipt.steps[index].screenshot)),
      );
      expect(plain!.equals(password!)).toBe(true);
    },
  },
  "a baseline holds still through animation, and a change is caught with a diff": {
    page: `<style>@keyframes spin{to{rotate:1turn}}</style><main style="width:200px">${box("red", "animation:spin 1s infinite")}<input autofocus><time></time></main>
      <script>setInterval(()=>document.querySelector("time").textContent=String(Math.random()).slice(2,6),20)</script><style>time{display:block;height:20px}</style>`,
    steps: `
      - {assert_screenshot: main, target: main, mask: time}
      - {assert_screenshot: main, target: main, mask: time}
      - eval: document.querySelector("div").style.background = "blue"
      - {assert_screenshot: main, target: main, mask: time, tolerance: 0.5}
      - {assert_screenshot: main, target: main, mask: time, timeout: 500ms}`,
    fails: ["assertion", /\d+ pixels/, "--update-baselines"],
  },
  "an outline has roles, names and states, through frames": {
    page: `<nav aria-label=Main><a href=#a>Home</a></nav><h1>Cart</h1><p>Total: <b>12</b></p><label><input type=checkbox checked> Gift</label><time>now</time><iframe src="$OTHER/in"></iframe>`,
    routes: { "/in": "<button disabled>Pay</button>" },
    files: {
      "_baselines/playbook/cart.txt":
        '\uFEFF# snapref outline 1\r\nnavigation "Main"\r\n  link "Home"\r\nheading "Cart"\r\nparagraph "Total: 12"\r\ncheckbox "Gift" checked\r\ntext "Gift"\r\nmasked\r\niframe\r\n  button "Pay" disabled\r\n',
    },
    steps: `- {assert_snapshot: cart, mask: time}\n- uncheck: checkbox\n- {assert_snapshot: cart, mask: time, timeout: 300ms}`,
    fails: ["assertion", "outline differs"],
  },
  "the audit covers frames, under a strict policy, and honours ignore": {
    page: ({ html }) =>
      html(`<main><iframe title=Pay src="$OTHER/in"></iframe></main><img src=/x>`, 200, {
        "content-security-policy": "script-src 'none'",
      }),
    routes: { "/in": "<input>" },
    steps: `- {assert_accessible: main, ignore: label}\n- {assert_accessible: main, timeout: 1s}`,
    fails: ["assertion", "rules: label\n"],
  },
  "the audit covers a frame whose sandbox forbids scripts": {
    page: `<main><iframe title=Mail sandbox=allow-same-origin srcdoc="<input>"></iframe></main>`,
    steps: `- {assert_accessible: main, ignore: label}\n- {assert_accessible: main, timeout: 1s}`,
    fails: ["assertion", "rules: label\n"],
  },
  "a misspelt audit tag is refused, since it would check nothing": {
    steps: `- {assert_accessible: , tags: wcag2AA}`,
    fails: ["usage", "wcag2aa"],
  },
});
