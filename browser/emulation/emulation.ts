import { SnaprefError, withoutUnset } from "../../base/index.ts";
import { type Ability, type BrowserName, unsupported } from "../driver/abilities.ts";
import type { EmulatedDevice } from "../driver/browser.ts";
import type { BrowserContext } from "../model/context.ts";
import { unlessDialog } from "../model/dialogs.ts";
import type { Emulation } from "../model/options.ts";
import { DESKTOP, type Device, DEVICES } from "./devices.ts";
import { emulationProblem } from "./rules.ts";

function settingsOf(emulate: Emulation): Emulation & Device {
  return { ...(DEVICES[emulate.device ?? ""] ?? DESKTOP), ...withoutUnset(emulate) };
}

/** What the browser lacks in order to pretend this, if anything. */
export function lackedBy(browser: BrowserName, emulate: Emulation): Ability | undefined {
  const { mobile, media } = settingsOf(emulate);
  if (browser === "chromium") return undefined;
  return mobile ? "phones" : media === "print" ? "printMedia" : undefined;
}

/** The device, language, time zone and place that a context's tabs and frames believe in. */
export class Emulator {
  readonly #context: BrowserContext;
  readonly #settings: Emulation & Device;

  constructor(context: BrowserContext) {
    const { emulate = {} } = context.options;
    const problem = emulationProblem(emulate);
    if (problem) throw new SnaprefError("usage", problem.message, { hint: problem.hint });
    this.#context = context;
    this.#settings = settingsOf(emulate);
    this.#check(emulate);
  }

  get settings(): Readonly<Emulation & Device> {
    return this.#settings;
  }

  /** What requests from outside the browser should call themselves. */
  get userAgent(): string {
    const own = this.#context.browser.userAgent;
    return this.#settings.user_agent ?? this.#settings.userAgent?.(/Chrome\/\S+/.exec(own)?.[0] ?? "Chrome") ?? own;
  }

  get device(): EmulatedDevice {
    return { ...this.#settings, userAgent: (this.#settings.user_agent ?? this.#settings.userAgent) && this.userAgent };
  }

  async start(): Promise<void> {
    const { geolocation, permissions = geolocation ? ["geolocation"] : [] } = this.#settings;
    await Promise.all(permissions.map((name) => this.#grant(name)));
  }

  async resize(width: number, height: number, mobile = this.#settings.mobile): Promise<void> {
    this.#check({ mobile });
    Object.assign(this.#settings, { width, height, mobile });
    await this.#context.dialogs.race(this.#context.driver.resize({ width, height, mobile }));
    await this.#drawn();
  }

  async change(changes: Emulation): Promise<void> {
    this.#check(changes);
    Object.assign(this.#settings, changes);
    if (changes.geolocation) await this.#grant("geolocation");
    await this.#context.dialogs.race(this.#context.driver.emulate(this.device));
    await this.#drawn();
  }

  /** A page hears of its new size or media only when it is next drawn. */
  async #drawn(): Promise<void> {
    const page = this.#context.currentPage;
    if (page && !page.ended && !page.main.pending) await page.nextDrawn().catch(unlessDialog);
  }

  #check(wanted: Emulation): void {
    const lacked = lackedBy(this.#context.browser.name, wanted);
    if (lacked) throw unsupported(lacked);
  }

  async #grant(name: string): Promise<void> {
    if (await this.#context.driver.grant(name)) return;
    throw new SnaprefError("usage", `the browser has no permission named ${JSON.stringify(name)}`, {
      hint: "use a name of the Permissions API, such as geolocation, notifications, camera, microphone, clipboard-read or clipboard-write",
    });
  }
}
