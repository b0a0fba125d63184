import { SnaprefError } from "../../base/errors.ts";
import { CdpError, type CdpSession } from "../cdp/session.ts";
import type { BrowserContext, TargetKind } from "../model/context.ts";
import { DESKTOP, DEVICES, type Device } from "./devices.ts";
import { emulationProblem } from "./rules.ts";
import type { Emulation } from "../model/options.ts";

const STUB = { width: 16, height: 16 };

/** The device, language, time zone and place that a context's tabs and frames believe in. */
export class Emulator {
  readonly #context: BrowserContext;
  readonly #settings: Emulation & Device;
  /** The tabs that are drawn into a stub: see `drawWhole`. */
  readonly #stubbed = new WeakSet<CdpSession>();

  constructor(context: BrowserContext) {
    const { emulate = {} } = context.options;
    const problem = emulationProblem(emulate);
    if (problem) throw new SnaprefError("usage", problem.message, { hint: problem.hint });
    const given = Object.entries(emulate).filter(([, value]) => value !== undefined);
    this.#context = context;
    this.#settings = { ...(DEVICES[emulate.device ?? ""] ?? DESKTOP), ...Object.fromEntries(given) };
  }

  get settings(): Readonly<Emulation & Device> {
    return this.#settings;
  }

  /** What requests from outside the browser should call themselves. */
  get userAgent(): string {
    const own = this.#context.browser.userAgent;
    return this.#settings.userAgent?.(/Chrome\/\S+/.exec(own)?.[0] ?? "Chrome") ?? own;
  }

  async start(): Promise<void> {
    const { geolocation, permissions = geolocation ? ["geolocation"] : [] } = this.#settings;
    await Promise.all(permissions.map((name) => this.#grant(name)));
  }

  async resize(width: number, height: number, mobile = this.#settings.mobile): Promise<void> {
    Object.assign(this.#settings, { width, height, mobile });
    await this.#context.inEverySession((session, kind) => {
      if (mobile) this.#stubbed.delete(session);
      return kind === "page" ? this.#setScreen(session) : undefined;
    });
  }

  /**
   * Drawing frames that nobody looks at is about a fifth of a test's cost, so a tab starts with a stub of a surface. Its
   * layout, frames and screenshots are those of the whole viewport. What the browser routes by its drawn picture needs
   * the whole surface: the wheel, touch, drags, input to another process's frame, and a recording. Says whether it grew.
   */
  async drawWhole(tab: CdpSession): Promise<boolean> {
    if (!this.#stubbed.delete(tab)) return false;
    await this.#setScreen(tab);
    return true;
  }

  applyTo(session: CdpSession, kind: TargetKind): Promise<unknown> {
    const { touch, locale, timezone, color_scheme = "light", geolocation } = this.#settings;
    const userAgent =
      (locale ?? this.#settings.userAgent) &&
      session.send("Network.setUserAgentOverride", { userAgent: this.userAgent, acceptLanguage: locale });
    if (kind === "worker") return Promise.resolve(userAgent);
    const { isHeadlessShell, remote } = this.#context.browser;
    if (kind === "page" && isHeadlessShell && !remote && !touch && !this.#settings.mobile) this.#stubbed.add(session);
    return Promise.all([
      userAgent,
      kind === "page" && this.#setScreen(session),
      // Each tab acts as the one in front, however many run at once.
      kind === "page" && session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
      touch && session.send("Emulation.setTouchEmulationEnabled", { enabled: true, maxTouchPoints: 5 }),
      locale && session.send("Emulation.setLocaleOverride", { locale }).catch(unlessAlreadyInEffect),
      timezone && session.send("Emulation.setTimezoneOverride", { timezoneId: timezone }).catch(unlessAlreadyInEffect),
      session.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: color_scheme }] }),
      geolocation && session.send("Emulation.setGeolocationOverride", { accuracy: 1, ...geolocation }),
    ]);
  }

  #setScreen(session: CdpSession): Promise<unknown> {
    const { width, height, device_scale_factor: deviceScaleFactor, mobile } = this.#settings;
    const portrait = mobile && height >= width;
    const sized = session.send("Emulation.setDeviceMetricsOverride", {
      width,
      height,
      screenWidth: width,
      screenHeight: height,
      deviceScaleFactor,
      mobile,
      dontSetVisibleSize: this.#stubbed.has(session),
      screenOrientation: {
        type: portrait ? "portraitPrimary" : "landscapePrimary",
        angle: mobile && !portrait ? 90 : 0,
      },
    });
    // A browser without this call draws the whole window, which is only slower.
    if (this.#stubbed.has(session)) session.post("Emulation.setVisibleSize", STUB);
    return sized;
  }

  async #grant(name: string): Promise<void> {
    const request = { permission: { name }, setting: "granted" as const, browserContextId: this.#context.id };
    await this.#context.browser.connection.root.send("Browser.setPermission", request).catch((error: unknown) => {
      if (!(error instanceof CdpError && /permission/i.test(error.message.replace("setPermission", "")))) throw error;
      throw new SnaprefError("usage", `the browser has no permission named ${JSON.stringify(name)}`, {
        hint: "use a name of the Permissions API, such as geolocation, notifications, camera, microphone, clipboard-read or clipboard-write",
      });
    });
  }
}

/** Locale and time zone belong to a process, which a popup may share with its opener. */
function unlessAlreadyInEffect(error: unknown): void {
  if (!(error instanceof CdpError && error.message.includes("already in effect"))) throw error;
}
