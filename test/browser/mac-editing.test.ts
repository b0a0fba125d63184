// Chrome runs a key's editing commands on any system, so the macOS shortcuts can be tried on this one.
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { Deadline } from "../../base/time/deadline.ts";
import { MAC_COMMANDS } from "../../browser/cdp/tab/mac-editing.ts";
import { press } from "../../browser/input/pressing.ts";
import { navigate } from "../../browser/model/navigation.ts";
import type { Page } from "../../browser/model/page.ts";
import { evaluate } from "../../browser/reading/evaluate.ts";
import { startBrowser } from "../support/browser.ts";
import { serve } from "../support/site.ts";

/** `|` is the caret, brackets are the selection, and `/` is a line break. */
const START = "aa bbbb cc/dd ee|ee ff/gg hhhh ii";
const AFTER: Record<string, string> = {
  ArrowLeft: "aa bbbb cc/dd e|eee ff/gg hhhh ii",
  ArrowRight: "aa bbbb cc/dd eee|e ff/gg hhhh ii",
  ArrowUp: "aa bb|bb cc/dd eeee ff/gg hhhh ii",
  ArrowDown: "aa bbbb cc/dd eeee ff/gg hh|hh ii",
  "Shift+ArrowLeft": "aa bbbb cc/dd e[e]ee ff/gg hhhh ii",
  "Shift+ArrowRight": "aa bbbb cc/dd ee[e]e ff/gg hhhh ii",
  "Shift+ArrowUp": "aa bb[bb cc/dd ee]ee ff/gg hhhh ii",
  "Shift+ArrowDown": "aa bbbb cc/dd ee[ee ff/gg hh]hh ii",
  "Alt+ArrowLeft": "aa bbbb cc/dd |eeee ff/gg hhhh ii",
  "Alt+ArrowRight": "aa bbbb cc/dd eeee| ff/gg hhhh ii",
  "Alt+ArrowUp": "aa bbbb cc/|dd eeee ff/gg hhhh ii",
  "Alt+ArrowDown": "aa bbbb cc/dd eeee ff|/gg hhhh ii",
  "Alt+Shift+ArrowLeft": "aa bbbb cc/dd [ee]ee ff/gg hhhh ii",
  "Alt+Shift+ArrowRight": "aa bbbb cc/dd ee[ee] ff/gg hhhh ii",
  "Alt+Shift+ArrowUp": "aa bbbb cc/[dd ee]ee ff/gg hhhh ii",
  "Alt+Shift+ArrowDown": "aa bbbb cc/dd ee[ee ff]/gg hhhh ii",
  "Meta+ArrowLeft": "aa bbbb cc/|dd eeee ff/gg hhhh ii",
  "Meta+ArrowRight": "aa bbbb cc/dd eeee ff|/gg hhhh ii",
  "Meta+ArrowUp": "|aa bbbb cc/dd eeee ff/gg hhhh ii",
  "Meta+ArrowDown": "aa bbbb cc/dd eeee ff/gg hhhh ii|",
  "Meta+Shift+ArrowLeft": "aa bbbb cc/[dd ee]ee ff/gg hhhh ii",
  "Meta+Shift+ArrowRight": "aa bbbb cc/dd ee[ee ff]/gg hhhh ii",
  "Meta+Shift+ArrowUp": "[aa bbbb cc/dd ee]ee ff/gg hhhh ii",
  "Meta+Shift+ArrowDown": "aa bbbb cc/dd ee[ee ff/gg hhhh ii]",
  "Shift+Home": "[aa bbbb cc/dd ee]ee ff/gg hhhh ii",
  "Shift+End": "aa bbbb cc/dd ee[ee ff/gg hhhh ii]",
  Backspace: "aa bbbb cc/dd e|ee ff/gg hhhh ii",
  "Shift+Backspace": "aa bbbb cc/dd e|ee ff/gg hhhh ii",
  Delete: "aa bbbb cc/dd ee|e ff/gg hhhh ii",
  "Shift+Delete": "aa bbbb cc/dd ee|e ff/gg hhhh ii",
  "Alt+Backspace": "aa bbbb cc/dd |ee ff/gg hhhh ii",
  "Alt+Shift+Backspace": "aa bbbb cc/dd |ee ff/gg hhhh ii",
  "Alt+Delete": "aa bbbb cc/dd ee| ff/gg hhhh ii",
  "Alt+Shift+Delete": "aa bbbb cc/dd ee| ff/gg hhhh ii",
  "Meta+Backspace": "aa bbbb cc/|ee ff/gg hhhh ii",
  "Meta+Shift+Backspace": "aa bbbb cc/|ee ff/gg hhhh ii",
  "Meta+a": "[aa bbbb cc/dd eeee ff/gg hhhh ii]",
  "Alt+ArrowUp Alt+ArrowUp": "|aa bbbb cc/dd eeee ff/gg hhhh ii",
  "Alt+ArrowDown Alt+ArrowDown": "aa bbbb cc/dd eeee ff/gg hhhh ii|",
  "Meta+Shift+ArrowLeft Meta+c Meta+ArrowDown Meta+v": "aa bbbb cc/dd eeee ff/gg hhhh iidd ee|",
  "Meta+Shift+ArrowRight Meta+x Meta+ArrowUp Meta+v": "ee ff|aa bbbb cc/dd ee/gg hhhh ii",
  "Meta+Backspace Meta+z Meta+ArrowUp": "|aa bbbb cc/dd eeee ff/gg hhhh ii",
  "Meta+Backspace Meta+z Meta+Shift+Z Meta+ArrowUp": "|aa bbbb cc/ee ff/gg hhhh ii",
};

const PAGE = `<script>
  function begin(text) {
    document.body.innerHTML = "<textarea id=field rows=5 cols=40></textarea>";
    field.value = text.replace("|", "").replaceAll("/", "\\n");
    field.focus();
    field.setSelectionRange(text.indexOf("|"), text.indexOf("|"));
  }
  function shown() {
    const { value, selectionStart: start, selectionEnd: end } = field;
    const middle = start === end ? "|" : "[" + value.slice(start, end) + "]";
    return (value.slice(0, start) + middle + value.slice(end)).replaceAll("\\n", "/");
  }
</script>`;

const newContext = await startBrowser();
const site = await serve({ "/": PAGE });
let page: Page;
beforeAll(() =>
  Deadline.run(30_000, "opening the page", async (deadline) => {
    page = await (await newContext()).page(deadline);
    await navigate(page, site.origin, deadline);
  }),
);

function fieldAfter(chords: string, send: (chord: string, deadline: Deadline) => Promise<unknown>) {
  return Deadline.run(30_000, "the keys", async (deadline) => {
    await evaluate(page, "begin(args)", START, deadline);
    for (const chord of chords.split(" ")) await send(chord, deadline);
    return evaluate(page, "shown()", undefined, deadline);
  });
}

test("every shortcut is tried", () => {
  expect(new Set(Object.keys(AFTER).flatMap((chords) => chords.split(" ")))).toEqual(
    new Set(Object.keys(MAC_COMMANDS)),
  );
});

test.for(Object.entries(AFTER))("%s", async ([chords, expected]) => {
  // Many of the keys do the same here without a command, so the commands are first sent with a key that does nothing.
  const alone = (chord: string) =>
    page.session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Pause", commands: MAC_COMMANDS[chord] });
  expect(await fieldAfter(chords, alone)).toBe(expected);

  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
  onTestFinished(() => platform.mockRestore());
  expect(await fieldAfter(chords, (chord, deadline) => press(page, chord, undefined, deadline))).toBe(expected);
});
