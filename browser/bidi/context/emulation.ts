import { notInFirefox } from "../../driver/abilities.ts";
import type { EmulatedDevice, Viewport } from "../../driver/browser.ts";
import type { PreferenceValues } from "../own-window.ts";
import type { BidiContext } from "./context.ts";

/** The protocol grants a permission to one origin. These grant it to all. */
const PERMISSIONS: Record<string, string> = {
  geolocation: "permissions.default.geo",
  notifications: "permissions.default.desktop-notification",
};
const ALLOW = 1;
const COARSE_POINTER = 1;
const TOUCH: PreferenceValues = {
  "dom.w3c_touch_events.enabled": 1,
  "dom.w3c_touch_events.legacy_apis.enabled": true,
  "dom.maxtouchpoints.testing.value": 5,
  "ui.primaryPointerCapabilities": COARSE_POINTER,
  "ui.allPointerCapabilities": COARSE_POINTER,
};

/** Makes a context believe in its device, language, time zone and place. */
export class BidiEmulation {
  readonly device: EmulatedDevice;
  readonly #context: BidiContext;
  readonly #granted: PreferenceValues = {};

  constructor(context: BidiContext, device: EmulatedDevice) {
    this.#context = context;
    this.device = { ...device };
  }

  start(): Promise<unknown> {
    const [{ session, scope }, { locale, timezone, userAgent }] = [this.#context, this.device];
    return Promise.all([
      this.resize(this.device),
      this.change({}),
      locale && session.send("emulation.setLocaleOverride", { locale, ...scope }),
      timezone && session.send("emulation.setTimezoneOverride", { timezone, ...scope }),
      userAgent && session.send("emulation.setUserAgentOverride", { userAgent, ...scope }),
    ]);
  }

  resize({ width, height }: Viewport): Promise<unknown> {
    const [{ session, scope }, size] = [this.#context, { width, height }];
    const devicePixelRatio = Object.assign(this.device, size).device_scale_factor;
    return Promise.all([
      this.#context.browser.makeRoomFor(size),
      session.send("browsingContext.setViewport", { viewport: size, devicePixelRatio, ...scope }),
      session.send("emulation.setScreenSettingsOverride", { screenArea: size, ...scope }),
    ]);
  }

  change(changes: Partial<EmulatedDevice>): Promise<unknown> {
    const [{ session, scope }, { geolocation: coordinates }] = [this.#context, Object.assign(this.device, changes)];
    return Promise.all([
      this.claimProcess(),
      coordinates && session.send("emulation.setGeolocationOverride", { coordinates, ...scope }),
    ]);
  }

  async grant(permission: string): Promise<boolean> {
    const preference = PERMISSIONS[permission];
    if (!Object.hasOwn(PERMISSIONS, permission) || !preference)
      throw notInFirefox(`the permission ${JSON.stringify(permission)}`);
    this.#granted[preference] = ALLOW;
    await this.claimProcess();
    return true;
  }

  /** Puts in force what Firefox keeps for the whole process. Call when one of this context's tabs comes to the front. */
  claimProcess(): Promise<unknown> {
    const { color_scheme, reduced_motion, forced_colors, touch } = this.device;
    return this.#context.browser.ownWindow.prefer({
      "layout.css.prefers-color-scheme.content-override": color_scheme === "dark" ? 0 : undefined,
      "ui.prefersReducedMotion": reduced_motion === "reduce" ? 1 : undefined,
      "browser.display.document_color_use": forced_colors === "active" ? 2 : undefined,
      // Loopback would go round the context's proxy without a word. It should go round the system's.
      "network.proxy.allow_hijacking_localhost": this.#context.hasProxy || undefined,
      ...(touch && TOUCH),
      ...this.#granted,
    });
  }
}
