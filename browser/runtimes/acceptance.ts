// A short, local proof that snapref can drive one exact build of a browser.
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import os from "node:os";
import { Deadline, DEFAULT_LIMITS, messageOf, Redactor } from "../../base/index.ts";
import { connectTo } from "../connect.ts";
import type { BrowserName } from "../driver/abilities.ts";
import { click } from "../input/pointer.ts";
import { enterText } from "../input/text/typing.ts";
import type { LaunchSettings } from "../launch/flags.ts";
import { launchBrowser } from "../launch/launch.ts";
import type { Browser } from "../model/browser.ts";
import { navigate } from "../model/navigation.ts";
import { screenshot } from "../pictures/screenshot.ts";
import { waitUntilVisible } from "../targets/visibility.ts";

const TIMEOUT_MS = 60_000;
export const BUTTONS: readonly string[] = ["Late", "Shadow", "Framed"];
const VIEWPORT = { width: 640, height: 480 };

/** It changes its text only for a click that the browser itself made. */
const button = (name: string): string =>
  `<button onclick='if (event.isTrusted) this.textContent += " clicked"'>${name}</button>`;

/** `localhost` is another site than `127.0.0.1`, which may give the frame a process of its own. */
const mainPage = (port: number): string => `<input aria-label="Note">
  <div><template shadowrootmode="open">${button("Shadow")}</template></div>
  <iframe src="http://localhost:${port}/frame"></iframe>
  <template id="late">${button("Late")}</template>
  <script>onload = () => setTimeout(() => document.body.append(late.content), 50)</script>`;

export interface CheckOutcome {
  version: string;
  warnings: string[];
  launchMs: number;
  checkMs: number;
  /** The buttons that got their click. */
  clicked: string[];
  /** Why it failed, if it did. */
  error?: string;
}

/** Throws only if the browser does not start. */
export async function checkBrowser(
  executable: string,
  { browser, sandbox, launchArgs }: LaunchSettings & { browser?: BrowserName },
): Promise<CheckOutcome> {
  const began = performance.now();
  const running = await launchBrowser({
    executable,
    browser,
    sandbox,
    launchArgs,
    args: ["--no-proxy-server"],
  });
  const launched = performance.now();
  const server = http.createServer((request, response) => {
    const markup = request.url === "/frame" ? button("Framed") : mainPage(request.socket.localPort ?? 0);
    response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html>${markup}`);
  });
  const clicked: string[] = [];
  const error = await Deadline.run(TIMEOUT_MS, "the acceptance check", async (deadline) => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { port } = server.address() as AddressInfo;
    await drive(await connectTo(running), `http://127.0.0.1:${port}/`, clicked, deadline);
  }).then(() => undefined, messageOf);
  const checkMs = performance.now() - launched;
  server.close();
  await running.close();
  return { version: running.version, warnings: running.warnings, launchMs: launched - began, checkMs, clicked, error };
}

async function drive(browser: Browser, url: string, clicked: string[], deadline: Deadline): Promise<void> {
  const context = await browser.newContext({
    redactor: new Redactor(),
    limits: DEFAULT_LIMITS,
    downloadFolder: os.tmpdir(),
    emulate: VIEWPORT,
  });
  try {
    const page = await context.page(deadline);
    await navigate(page, url, deadline);
    for (const name of BUTTONS) {
      await click(page, { role: "button", name }, deadline);
      await waitUntilVisible(page, { role: "button", name: `${name} clicked` }, deadline, "product");
      clicked.push(name);
    }
    await enterText(page, { label: "Note" }, { text: "naïve", keys: true }, deadline);
    const { width, height } = await screenshot(page, { mode: "viewport" }, deadline);
    if (width !== VIEWPORT.width || height !== VIEWPORT.height) {
      throw new Error(`a screenshot of ${VIEWPORT.width}x${VIEWPORT.height} came out as ${width}x${height}`);
    }
  } finally {
    await context.close();
  }
}
