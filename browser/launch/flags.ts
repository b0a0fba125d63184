import { statfsSync } from "node:fs";
import { quote, SnaprefError } from "../../base/index.ts";
import { whySandboxIsOff } from "./sandbox.ts";

const DISABLED_FEATURES = [
  // A restored page fires no load events, and a held paint swallows the first input after a navigation.
  "BackForwardCache",
  "PaintHolding",
  // Keeps a frame's host across same-site navigations, which is faster and loses no CDP state.
  "RenderDocument",
  // A context's one tab never uses the spare process that is started for it.
  "SpareRendererForSitePerProcess",
  // Holds the page's timers back after each key and click, until the next frame.
  "DeferRendererTasksAfterInput",
  // These change what a URL loads, or show browser UI over the page.
  "HttpsUpgrades",
  "Translate",
  "LensOverlay",
  "GlobalMediaControls",
  "PasswordLeakDetection",
  // These talk to Google or to the local network.
  "AutofillServerCommunication",
  "DialMediaRouteProvider",
  "MediaRouter",
  "OptimizationHints",
  "NetworkTimeServiceQuerying",
  // Would unload the profile when its last tab closes.
  "DestroyProfileOnBrowserClose",
  // Branded builds ignore --load-extension otherwise.
  "DisableLoadExtensionCommandLineSwitch",
];

/** These hand requests and their bytes to further threads, which only adds work when every core is busy. */
const DISABLED_FOR_MANY_TESTS = [
  "ThreadedPreloadScanner",
  "ThreadedBodyLoader",
  "BackgroundResourceFetch",
  "NetworkServiceDedicatedThread",
];

/** A script that is parsed as it arrives is parsed whole, although the renderer has its compiled code already. */
const DISABLED_WHEN_SHARING = ["ScriptStreaming"];

/** A test's page lives for seconds, so V8 should spend its time only on functions that are called very often. */
const OPTIMISE_LATER = ["--invocation-count-for-maglev=30000", "--invocation-count-for-turbofan=100000"];
/** A page that is loading fills V8's usual first heap at once, and is then stopped to collect it again and again. */
const ROOMY_HEAP = "--min-semi-space-size=8";
const FOR_ONE_TEST = ["--invocation-count-for-feedback-allocation=32"];
/** V8 would drop the code of functions that have not run lately, which the next test needs again. */
const FOR_A_KEPT_RENDERER = ["--no-flush-bytecode", "--no-flush-baseline-code"];

function scriptFlags({ sharesRenderers }: FlagOptions): string {
  return `--js-flags=${[...OPTIMISE_LATER, ROOMY_HEAP, ...(sharesRenderers ? FOR_A_KEPT_RENDERER : FOR_ONE_TEST)].join(" ")}`;
}

const NO_PROMPTS = [
  "--no-first-run",
  "--no-default-browser-check",
  "--no-startup-window",
  "--disable-search-engine-choice-screen",
  "--disable-infobars",
  "--disable-hang-monitor",
  "--disable-prompt-on-repost",
  "--disable-popup-blocking",
  "--hide-crash-restore-bubble",
  "--password-store=basic",
  "--use-mock-keychain",
];

const NO_BACKGROUND_WORK = [
  "--disable-background-networking",
  "--disable-breakpad",
  "--disable-client-side-phishing-detection",
  "--disable-component-extensions-with-background-pages",
  "--disable-component-update",
  "--disable-default-apps",
  "--disable-domain-reliability",
  "--disable-sync",
  "--metrics-recording-only",
  "--no-service-autorun",
];

const SAME_ON_EVERY_RUN = [
  "--allow-pre-commit-input",
  "--disable-back-forward-cache",
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--disable-field-trial-config",
  "--disable-ipc-flooding-protection",
  "--disable-smooth-scrolling",
  "--force-color-profile=srgb",
];

const HEADLESS = [
  "--headless",
  "--disable-gpu",
  "--enable-unsafe-swiftshader",
  // The default viewport, which saves resizing each new tab.
  "--window-size=1440,900",
  "--hide-scrollbars",
  "--mute-audio",
  // A machine with no mouse would otherwise match `(hover: none)` and `(pointer: none)`.
  "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/** Turns off what would go round a proxy: WebRTC's UDP (each build has its own flag), QUIC and DNS prefetches. */
const PROXIED_ONLY = [
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** Containers give /dev/shm 64 MB, which a large page fills. Files in its place are slower. */
function hasRoomInSharedMemory(): boolean {
  try {
    const { bavail, bsize } = statfsSync("/dev/shm");
    return bavail * bsize >= 2 ** 30;
  } catch {
    return false;
  }
}

/** What a user may say about how the browser starts. The config has the same keys. */
export interface LaunchSettings {
  /** `false` runs Chrome without its sandbox, for a machine that cannot provide one. */
  sandbox?: boolean;
  /** The user's own flags for Chrome. They win over our defaults. */
  launchArgs?: readonly string[];
}

export interface FlagOptions extends LaunchSettings {
  /** Every context will use the filtering proxy, and nothing may go round it. */
  proxiedOnly?: boolean;
  executable?: string;
  headful?: boolean;
  /** It will run many tests at once, so work done per second matters more than a quick answer. */
  forManyTests?: boolean;
  /** The tabs of a context share one renderer, so that what it has compiled serves the next test. */
  sharesRenderers?: boolean;
  /** Absolute folders of unpacked extensions. */
  extensions?: readonly string[];
  /** More flags that snapref itself needs. They come last, so they win. */
  args?: readonly string[];
}

export function checkLaunchArgs(launchArgs: readonly string[]): void {
  for (const flag of launchArgs) {
    const refuse = (why: string, hint: string): never => {
      throw new SnaprefError("usage", `launchArgs has ${quote(flag)}, ${why}`, { hint });
    };
    // Chrome would open it as an address.
    if (!flag.startsWith("-"))
      refuse("which is not a flag", 'write a flag and its value as one item: "--proxy-server=localhost:3128"');
    if (/^--?user-data-dir\b/.test(flag))
      refuse("but snapref chooses the profile", "remove it; to start signed in, use `logins` or a named session");
  }
}

/** Chrome reads only the last of a repeated flag, so the user's lists of features are joined with ours. */
function featureFlags(given: readonly string[], ours: string[]): string[] {
  const listed = (name: string): string[] =>
    given.filter((flag) => flag.startsWith(name)).flatMap((flag) => flag.slice(name.length).split(","));
  const enabled = listed("--enable-features=");
  const disabled = [...ours.filter((name) => !enabled.includes(name)), ...listed("--disable-features=")];
  return [
    `--disable-features=${disabled.join(",")}`,
    ...(enabled.length > 0 ? [`--enable-features=${enabled.join(",")}`] : []),
  ];
}

/** Linux ignores `--lang`, so pages are given the user's choice in the way that works everywhere. */
function languageFlags(launchArgs: readonly string[]): string[] {
  const language = launchArgs.findLast((flag) => flag.startsWith("--lang="))?.slice("--lang=".length) ?? "en-US";
  // With LANG=C, a build without translations would otherwise tell pages `en-US@posix`, which `Intl` refuses.
  return [`--lang=${language}`, `--accept-lang=${language}`];
}

export function isNamedHeadlessShell(executable: string): boolean {
  return /headless[-_]shell[^/\\]*$/.test(executable);
}

/** Headless Shell keeps no sites apart, except those that send `Origin-Agent-Cluster`, as many servers do by default. */
function sharingFlags({ executable = "" }: FlagOptions): string[] {
  return [
    "--renderer-process-limit=1",
    ...(isNamedHeadlessShell(executable) ? ["--disable-site-isolation-trials"] : []),
  ];
}

/** Every flag but the profile's. */
export function browserFlags(options: FlagOptions): string[] {
  const { launchArgs = [], args = [] } = options;
  const extensions = options.extensions?.join(",");
  return [
    // Chrome exits when this pipe closes, so it ends with us even after SIGKILL.
    "--remote-debugging-pipe",
    ...(whySandboxIsOff(options) ? ["--no-sandbox"] : []),
    ...NO_PROMPTS,
    ...NO_BACKGROUND_WORK,
    ...SAME_ON_EVERY_RUN,
    ...languageFlags(launchArgs),
    ...(hasRoomInSharedMemory() ? [] : ["--disable-dev-shm-usage"]),
    ...(options.headful ? [] : HEADLESS),
    ...(extensions
      ? [`--disable-extensions-except=${extensions}`, `--load-extension=${extensions}`]
      : ["--disable-extensions"]),
    ...(options.forManyTests ? [scriptFlags(options)] : []),
    ...(options.sharesRenderers ? sharingFlags(options) : []),
    ...launchArgs,
    ...(options.proxiedOnly ? PROXIED_ONLY : []),
    ...args,
    ...featureFlags(
      [...launchArgs, ...args],
      [
        ...DISABLED_FEATURES,
        ...(options.forManyTests ? DISABLED_FOR_MANY_TESTS : []),
        ...(options.sharesRenderers ? DISABLED_WHEN_SHARING : []),
      ],
    ),
  ];
}
