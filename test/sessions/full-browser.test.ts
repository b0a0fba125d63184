import { expect, test } from "vitest";
import { resolveRuntime } from "../../browser/runtimes/resolve.ts";
import { HAS_XVFB, virtualDisplay } from "../support/display.ts";
import { serve } from "../support/site.ts";
import { ownHome } from "./home.ts";

const { origin } = await serve({ "/": "<h1>Plain</h1>" });
const chrome = (await resolveRuntime({ runtime: "chrome-for-testing" })).path;
const content_scripts = [{ matches: ["http://127.0.0.1/*"], js: ["mark.js"] }];
const extension = {
  "marker/manifest.json": JSON.stringify({ manifest_version: 3, name: "Marker", version: "1", content_scripts }),
  "marker/mark.js": "document.querySelector('h1').textContent = 'Marked'",
};

async function expectExtensionToRun({ json }: ReturnType<typeof ownHome>, ...flags: string[]) {
  await json("open", "desk", "--extension", "marker", ...flags);
  await json("exec", "desk", "navigate", origin);
  expect(await json("exec", "desk", "text", 'heading "Marked"')).toEqual({ text: "Marked" });
}

test("an extension runs without a window", () => expectExtensionToRun(ownHome(extension, { chrome })));

test.runIf(HAS_XVFB)("--headful needs a display, and then shows a real window", async () => {
  const home = ownHome(extension, { chrome });
  Object.assign(home.env, { DISPLAY: "", WAYLAND_DISPLAY: "" });
  expect(await home.run("open", "desk", "--headful")).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("no display"),
  });

  home.env.DISPLAY = await virtualDisplay();
  await expectExtensionToRun(home, "--headful");
  expect((await home.json("exec", "desk", "eval", "navigator.userAgent")).result).not.toContain("Headless");
  await home.json("close", "desk");
});
