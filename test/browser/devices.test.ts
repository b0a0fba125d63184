import { expect } from "vitest";
import { scenarios } from "../support/scenarios.ts";
import type { Route } from "../support/site.ts";

/** Reports the hints of its request, then those of its script. */
const hints: Route = ({ request: { headers }, html }) => {
  const sent = [headers["sec-ch-ua-mobile"], headers["sec-ch-ua-platform"], /Chrom/.test(String(headers["sec-ch-ua"]))];
  html(
    `<script>const data = navigator.userAgentData; saw(${JSON.stringify(sent)}); saw([data.mobile, data.platform, data.brands.length > 0, navigator.language])</script>`,
  );
};
const framed = { page: `<iframe src="$OTHER/in"></iframe>`, routes: { "/in": hints } };
const SIZE = "saw([innerWidth, innerHeight])";
const opens = (...features: string[]) => ({
  page: `<button onclick="${features.map((text) => `window.open('/popup', '', '${text}')`).join(";")}">Open</button>`,
  routes: {
    "/popup": `<meta name=viewport content="width=device-width"><button onclick="${SIZE}">Size</button><p style="height:3000px">`,
  },
  steps: `- click: button\n${features.map((_, index) => `- select_page: ${index + 1}\n- click: button "Size"`).join("\n")}`,
});
const popups = opens("width=420,height=310", "", "height=250,noopener", "popup");

scenarios({
  "an Android phone says so in its client hints, in another site's frame too": {
    ...framed,
    keys: "emulate: {device: Galaxy S24, locale: fr-FR}",
    steps: `- {eval: "navigator.userAgentData.getHighEntropyValues(['model']).then(({ model }) => model)", equals: SM-S921B}`,
    seen: ['?1,"Android",true', "true,Android,true,fr-FR"],
  },
  "an iPhone's hints agree with its user agent": {
    page: hints,
    keys: "emulate: {device: iPhone 15}",
    steps: "- {eval: navigator.userAgent, contains: iPhone}",
    seen: ['?1,"iOS",true', "true,iOS,true,en-US"],
  },
  "a locale leaves the browser's own hints": {
    page: hints,
    keys: "emulate: {locale: de-DE}",
    steps: "- {eval: navigator.userAgent, contains: Chrome}",
    check: ({ seen }) => expect(seen.join(" ")).toMatch(/^\?0,"(\w+)",true false,\1,true,de-DE$/),
  },
  "a popup has the size that it was given, and otherwise the viewport's": {
    ...popups,
    // The frame makes this run on the full browser too.
    page: `${popups.page}<iframe></iframe>`,
    keys: "emulate: {width: 1000, height: 700}",
    steps: `${popups.steps}
- select_page: 1
- {screenshot: , screenshot_mode: viewport}
- {scroll: , by: {y: 200}}
- {eval: scrollY, equals: 200}
- viewport: 640x480
- click: button "Size"`,
    seen: ["420,310", "1000,700", "1000,250", "1000,700", "640,480"],
    check: ({ attempt }) =>
      expect(attempt.steps.find((step) => step.screenshot).screenshot).toMatchObject({ width: 420, height: 310 }),
  },
  "a phone's popup fills its screen": {
    ...opens("width=200,height=200"),
    keys: "emulate: {device: iPhone SE}",
    seen: ["375,667"],
  },
  "keys of the number pad, the right hand and the media row": {
    page: `<input autofocus onkeydown="saw([event.key, event.code, event.location, event.keyCode].join(' '))">`,
    steps: `${["Numpad7", "numpad_add", "ShiftRight+a", "Alt+Numpad1", "MediaTrackNext", "F13", "AltGraph"].map((key) => `- {press: ${key}, target: input}`).join("\n")}
- {assert_value: input, equals: 7+A}`,
    seen: [
      "7 Numpad7 3 103",
      "+ NumpadAdd 3 107",
      "Shift ShiftRight 2 16",
      "A KeyA 0 65",
      "Alt AltLeft 1 18",
      "1 Numpad1 3 97",
      "MediaTrackNext MediaTrackNext 0 176",
      "F13 F13 0 124",
      "AltGraph AltRight 2 225",
    ],
  },
});
