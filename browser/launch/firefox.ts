// How Firefox is started, and how it shows that it has.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { versionWarnings } from "../runtimes/versions.ts";
import type { Engine } from "./launch.ts";

const all = <Value>(value: Value, names: string[]): Record<string, Value> =>
  Object.fromEntries(names.map((name) => [name, value]));

const FINE_POINTER_THAT_HOVERS = 6;
const LIGHT = 1;
const LARGEST_WINDOW_PX = "4096";

const LIKE_CHROMIUM = {
  // Otherwise a script that a navigation interrupts runs again in the next document.
  "remote.retry-on-abort": false,
  // A page that is restored from memory tells of no commit.
  "browser.sessionhistory.max_total_viewers": 0,
  "ui.primaryPointerCapabilities": FINE_POINTER_THAT_HOVERS,
  "ui.allPointerCapabilities": FINE_POINTER_THAT_HOVERS,
  "ui.useOverlayScrollbars": 1,
  "ui.prefersReducedMotion": 0,
  "layout.css.prefers-color-scheme.content-override": LIGHT,
  "general.smoothScroll": false,
  "intl.accept_languages": "en-US, en",
  "dom.event.keypress.dispatch_once_per_surrogate_pair": true,
  // These show Firefox's own pages in place of the server's answer.
  "devtools.jsonview.enabled": false,
  "pdfjs.disabled": true,
  "browser.download.alwaysOpenPanel": false,
  "browser.http.blank_page_with_error_response.enabled": true,
  "dom.security.https_first": false,
  "dom.confirm_repost.testing.always_accept": true,
  "browser.chrome.site_icons": false,
  // A tab behind its popup, or behind another user's, goes on at full speed.
  "dom.min_background_timeout_value": 4,
  "dom.min_background_timeout_value_without_budget_throttling": 4,
  "dom.timeout.enable_budget_timer_throttling": false,
  "layout.throttled_frame_rate": 60,
};

const NO_BACKGROUND_WORK = {
  ...all(false, [
    "app.normandy.enabled",
    "browser.aboutwelcome.enabled",
    "browser.newtab.preload",
    "browser.newtabpage.enabled",
    "browser.region.update.enabled",
    "browser.shell.checkDefaultBrowser",
    "datareporting.healthreport.uploadEnabled",
    "datareporting.policy.dataSubmissionEnabled",
    "dom.push.connection.enabled",
    "extensions.blocklist.enabled",
    "extensions.update.enabled",
    "media.gmp-manager.updateEnabled",
    "messaging-system.rsexperimentloader.enabled",
    "network.captive-portal-service.enabled",
    "network.connectivity-service.enabled",
    "network.prefetch-next",
    "toolkit.telemetry.enabled",
    "toolkit.telemetry.unified",
  ]),
  ...all(true, ["app.update.disabledForTesting", "network.dns.disablePrefetch"]),
  ...all("", [
    "browser.region.network.url",
    "browser.safebrowsing.provider.mozilla.updateURL",
    "toolkit.telemetry.server",
  ]),
  "browser.startup.page": 0,
  "network.http.speculative-parallel-limit": 0,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "telemetry.fog.test.localhost_port": -1,
};

/**
 * Firefox would outlive a SIGKILL of ours. So a shell waits beside it for our end of a pipe to close, and then ends
 * their process group. On Windows, Node's children end with it anyway.
 */
const WITH_WATCHER = '(read line <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" 3<&- 4<&-';

export const FIREFOX: Engine = {
  command({ executable, headful }, profile) {
    const lines = Object.entries({ ...LIKE_CHROMIUM, ...NO_BACKGROUND_WORK }).map(
      ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
    );
    writeFileSync(path.join(profile, "user.js"), lines.join(""));
    // The driver needs the system access for the few things that BiDi has no command for.
    const flags = ["--no-remote", "--profile", profile, "--remote-debugging-port=0", "--remote-allow-system-access"];
    const words = [executable, ...(headful ? [] : ["--headless", "--width=1440", "--height=1000"]), ...flags];
    return {
      words: process.platform === "win32" ? words : ["/bin/sh", "-c", WITH_WATCHER, "sh", ...words],
      env: {
        // A window needs the user's own home, which holds the key to the display.
        ...(!headful && {
          HOME: profile,
          MOZ_HEADLESS_WIDTH: LARGEST_WINDOW_PX,
          MOZ_HEADLESS_HEIGHT: LARGEST_WINDOW_PX,
        }),
        MOZ_CRASHREPORTER_DISABLE: "1",
        MOZ_REMOTE_SETTINGS_DEVTOOLS: "1",
      },
    };
  },
  endpointIn(log) {
    const address = /WebDriver BiDi listening on (ws:\S+)\s/.exec(log)?.[1];
    return address && `${address}/session`;
  },
  /** Firefox takes one connection only, which is the worker's to make. So its version is read from the profile. */
  async started({ endpoint }, profile) {
    const address = await endpoint;
    const noted = readFileSync(path.join(profile, "compatibility.ini"), "utf8");
    const version = /^LastVersion=([\d.]+)/m.exec(noted)?.[1] ?? "unknown";
    return { endpoint: address, version, warnings: versionWarnings(version, "firefox") };
  },
};
