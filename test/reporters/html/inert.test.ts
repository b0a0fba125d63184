// A recorded page that tries every way to run and to ask, shown in the report.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { project, snapref } from "../../support/cli.ts";
import { serve } from "../../support/site.ts";

const WAYS = {
  script: `<script>top.ran = true; fetch("/by/script")</script>`,
  file: `<script src=/by/file></script>`,
  handler: `<img src="data:," onerror="top.ran = true; fetch('/by/handler')">`,
  drawing: `<svg onload="top.ran = true"><image href=/by/drawing width=9 height=9 /></svg>`,
  refresh: `<meta http-equiv=refresh content="0; url=/by/refresh">`,
  sheet: `<link rel=stylesheet href=/by/sheet>`,
  import: `<style>@import "/by/import";</style>`,
  url: `<style>h1 { background: url(/by/url) }</style>`,
  font: `<style>@font-face { font-family: a; src: url(/by/font) } h1 { font-family: a }</style>`,
  inline: `<p style="background: image-set('/by/inline' 1x)">Text</p>`,
  srcset: `<img srcset="/by/srcset 1x">`,
  source: `<picture><source srcset=/by/source><img></picture>`,
  poster: `<video poster=/by/poster width=9></video>`,
  audio: `<audio src=/by/audio preload=auto></audio>`,
  object: `<object data=/by/object></object>`,
  frame: `<iframe src=/by/frame></iframe>`,
  srcdoc: `<iframe srcdoc="<img src=/by/srcdoc><script>top.ran = true</script>"></iframe>`,
  nested: `<iframe src=$OTHER/outer></iframe>`,
  prefetch: `<link rel=prefetch href=/by/prefetch><link rel=preconnect href=$OTHER>`,
  preload: `<link rel=preload as=image href=/by/preload>`,
  link: `<a href=/by/link target=_top ping=/by/ping>Link</a>`,
  code: `<a href="javascript:top.ran = true; void fetch('/by/code')">Code</a>`,
  form: `<form action=/by/form method=post><button>Send</button></form>`,
  click: `<button onclick="top.ran = true; fetch('/by/click')">Press</button>`,
};
const site = await serve({
  "/": `<h1>Eager</h1>${Object.values(WAYS).join("")}`,
  "/outer": `<iframe srcdoc="<img src=/by/nested><i>Deep</i>"></iframe>`,
  // With no content, a refresh, a link or a form leaves the page where it is.
  ...Object.fromEntries(
    Object.keys(WAYS).map((way) => [`/by/${way}`, ({ response }) => response.writeHead(204).end()]),
  ),
});
const CLICKS = ['link "Link"', 'link "Code"', 'button "Send"', 'button "Press"']
  .map((target) => `  - click: ${target}\n`)
  .join("");

test("a page in the report runs no script and asks nothing of the network, whatever is clicked", async () => {
  const asked: string[] = [];
  site.server.on("request", ({ url }) => asked.push(url));
  const cwd = project({
    "playbooks/eager.yaml": `steps:\n  - navigate: ${site.origin}\n  - wait_text: Deep\n${CLICKS}  - { eval: window.ran, equals: true }\n  - assert_request: "http*://**"\n`,
  });
  const recorded = await snapref(["run", "--trace", "--reporter", "html"], { cwd });
  expect(recorded.code, recorded.text).toBe(0);
  expect(asked).toEqual(expect.arrayContaining(Object.keys(WAYS).map((way) => `/by/${way}`)));

  asked.length = 0;
  site.server.on("connection", () => asked.push("a connection"));
  const report = `${pathToFileURL(path.join(cwd, "snapref-results/report.html")).href}#test=playbooks/eager.yaml`;
  const steps = `steps:
  - navigate: "${report}"
  - assert_visible: .screen[aria-busy=false]
  - wait_text: Deep
${CLICKS}
  - assert_visible: heading "Eager"
  - { eval: "[location.href, window.ran ?? false]", equals: ["${report}", false] }
  - { assert_request: "http*://**", times: 0 }
`;
  const shown = await snapref(["run"], { cwd: project({ "playbooks/look.yaml": steps }) });
  expect(shown.code, shown.text).toBe(0);
  expect(asked).toEqual([]);
});
