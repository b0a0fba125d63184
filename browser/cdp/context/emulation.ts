import type { Protocol } from "devtools-protocol";
import type { DeviceSystem, EmulatedDevice, Viewport } from "../../driver/browser.ts";
import type { CdpBrowser } from "../browser.ts";
import { growWindow } from "../reuse/small-window.ts";
import { type CdpSession, refusedWith } from "../session.ts";
import type { Size } from "../tab/window.ts";
import type { TargetKind } from "./context.ts";

export const STUB = { width: 16, height: 16 };

const SMALLEST_POPUP_PX = 100;
const LARGEST_POPUP_PX = 4096;

/** The brands and versions that are left out stay the browser's own. */
function clientHintsOf({ platform, version, model }: DeviceSystem): Protocol.Emulation.UserAgentMetadata {
  return {
    platform,
    platformVersion: version,
    model,
    mobile: true,
    architecture: "",
    bitness: "",
    formFactors: ["Mobile"],
  };
}

/** Makes each target of a context believe in its device, language, time zone and place. */
export class CdpEmulation {
  readonly device: EmulatedDevice;
  readonly #browser: CdpBrowser;
  /** The tabs that are drawn into a stub: see `drawWhole`. */
  readonly #stubbed = new WeakSet<CdpSession>();
  readonly #scales = new WeakMap<CdpSession, number>();
  readonly #popupSizes = new WeakMap<CdpSession, Partial<Size>>();
  readonly #usualWindow: Size | undefined;

  constructor(browser: CdpBrowser, device: EmulatedDevice, usualWindow?: Size) {
    this.#browser = browser;
    this.device = { ...device };
    this.#usualWindow = usualWindow;
  }

  get stubsNewTabs(): boolean {
    const { isHeadlessShell, remote } = this.#browser;
    return isHeadlessShell && !remote && !this.device.touch && !this.device.mobile;
  }

  resize(
    viewport: Viewport,
    inEveryTab: (work: (tab: CdpSession) => Promise<unknown>) => Promise<unknown>,
  ): Promise<unknown> {
    Object.assign(this.device, viewport);
    return inEveryTab(async (tab) => {
      this.#popupSizes.delete(tab);
      if (viewport.mobile) this.#stubbed.delete(tab);
      if (viewport.mobile && this.#usualWindow) await growWindow(tab, this.#usualWindow);
      return this.#setScreen(tab);
    });
  }

  /**
   * Drawing frames that nobody looks at is about a fifth of a test's cost, so a tab starts with a stub of a surface. Its
   * layout, frames and screenshots are those of the whole viewport. What the browser routes by its drawn picture needs
   * the whole surface: the wheel, touch, drags, input to another process's frame, and a recording. Says whether it grew.
   */
  async drawWhole(tab: CdpSession): Promise<boolean> {
    const wasStub = this.#stubbed.delete(tab);
    const windowGrew = this.#usualWindow && (await growWindow(tab, this.#usualWindow));
    if (!wasStub && !windowGrew) return false;
    await this.#setScreen(tab);
    return true;
  }

  /** Draws the tab smaller, with the same layout. A popup that has a size of its own has a window to match. */
  drawAt(tab: CdpSession, scale: number): Promise<unknown> {
    if (!this.#popupSizes.get(tab)?.width) this.#scales.set(tab, scale);
    return this.#setScreen(tab);
  }

  /** Call before `applyTo`, with the features of `window.open`, such as "width=500". A phone has no windows. */
  sizePopup(tab: CdpSession, features: string[]): void {
    if (this.device.mobile) return;
    const sides = features
      .map((feature) => feature.split("="))
      .filter(([name, pixels]) => (name === "width" || name === "height") && Number(pixels) > 0)
      .map(([name, pixels]) => [name, Math.min(Math.max(Number(pixels), SMALLEST_POPUP_PX), LARGEST_POPUP_PX)]);
    this.#popupSizes.set(tab, Object.fromEntries(sides) as Partial<Size>);
  }

  applyTo(session: CdpSession, kind: TargetKind): Promise<unknown> {
    const { touch } = this.device;
    const changeable = this.applyChangeable(session, kind);
    if (kind === "worker") return changeable;
    if (kind === "page" && this.stubsNewTabs) this.#stubbed.add(session);
    return Promise.all([
      changeable,
      kind === "page" && this.#setScreen(session),
      // Each tab acts as the one in front, however many run at once.
      kind === "page" && session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
      touch && session.send("Emulation.setTouchEmulationEnabled", { enabled: true, maxTouchPoints: 5 }),
      this.claimProcess(session),
    ]);
  }

  /** Locale and time zone belong to a process, which tabs may share. The first that asks holds them for all. */
  claimProcess(session: CdpSession): Promise<unknown> {
    return this.#setInProcess(session, (value) => value);
  }

  releaseProcess(session: CdpSession): Promise<unknown> {
    return this.#setInProcess(session, () => "");
  }

  #setInProcess(session: CdpSession, valueFor: (wanted: string) => string): Promise<unknown> {
    const { locale, timezone } = this.device;
    const unlessSet = refusedWith(/already in effect/);
    return Promise.all([
      locale && session.send("Emulation.setLocaleOverride", { locale: valueFor(locale) }).catch(unlessSet),
      timezone && session.send("Emulation.setTimezoneOverride", { timezoneId: valueFor(timezone) }).catch(unlessSet),
    ]);
  }

  /** What a step may change while pages are open. */
  applyChangeable(session: CdpSession, kind: TargetKind): Promise<unknown> {
    const { locale, userAgent, system, geolocation, media } = this.device;
    const named =
      (locale ?? userAgent) &&
      session.send("Network.setUserAgentOverride", {
        // Any user agent that is set here ends the browser's own client hints. An empty one leaves both as they are.
        userAgent: userAgent ?? "",
        acceptLanguage: locale,
        userAgentMetadata: system && clientHintsOf(system),
      });
    if (kind === "worker") return Promise.resolve(named);
    const { color_scheme = "light", reduced_motion = "", forced_colors = "" } = this.device;
    const features = [
      { name: "prefers-color-scheme", value: color_scheme },
      { name: "prefers-reduced-motion", value: reduced_motion },
      { name: "forced-colors", value: forced_colors },
    ];
    return Promise.all([
      named,
      session.send("Emulation.setEmulatedMedia", { media, features }),
      geolocation && session.send("Emulation.setGeolocationOverride", { accuracy: 1, ...geolocation }),
    ]);
  }

  #setScreen(session: CdpSession): Promise<unknown> {
    const { width, height, device_scale_factor: deviceScaleFactor, mobile } = this.device;
    const portrait = mobile && height >= width;
    const sized = session.send("Emulation.setDeviceMetricsOverride", {
      width,
      height,
      ...this.#popupSizes.get(session),
      scale: this.#scales.get(session),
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
}
