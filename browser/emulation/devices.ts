import type { DeviceSystem } from "../driver/browser.ts";
import type { Emulation } from "../model/options.ts";

export interface Device extends Required<
  Pick<Emulation, "width" | "height" | "device_scale_factor" | "mobile" | "touch">
> {
  /** The user agent, given the browser's own `Chrome/N` token. */
  userAgent?: (chrome: string) => string;
  system?: DeviceSystem;
}

const apple = (model: string) => (): string =>
  `Mozilla/5.0 (${model} 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1`;
const android = (chrome: string): string =>
  `Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) ${chrome} Mobile Safari/537.36`;
type Make = Pick<Device, "userAgent" | "system">;
const iOS = { platform: "iOS", version: "17.5" };
const iPhone: Make = { userAgent: apple("iPhone; CPU iPhone OS"), system: { ...iOS, model: "iPhone" } };
const iPad: Make = { userAgent: apple("iPad; CPU OS"), system: { ...iOS, model: "iPad" } };
const androidPhone = (model: string): Make => ({
  userAgent: android,
  system: { platform: "Android", version: "14.0.0", model },
});

function handheld(width: number, height: number, scale: number, make: Make): Device {
  return { width, height, device_scale_factor: scale, mobile: true, touch: true, ...make };
}

export const DESKTOP: Device = { width: 1440, height: 900, device_scale_factor: 1, mobile: false, touch: false };

/** Sizes are whole screens, in CSS pixels. */
export const DEVICES: Readonly<Record<string, Device>> = {
  Desktop: DESKTOP,
  "Desktop HiDPI": { ...DESKTOP, device_scale_factor: 2 },
  "iPhone SE": handheld(375, 667, 2, iPhone),
  "iPhone 13": handheld(390, 844, 3, iPhone),
  "iPhone 14": handheld(390, 844, 3, iPhone),
  "iPhone 15": handheld(393, 852, 3, iPhone),
  "iPhone 15 Pro Max": handheld(430, 932, 3, iPhone),
  "Pixel 7": handheld(412, 915, 2.625, androidPhone("Pixel 7")),
  "Galaxy S24": handheld(360, 780, 3, androidPhone("SM-S921B")),
  "iPad Mini": handheld(768, 1024, 2, iPad),
  "iPad Pro 11": handheld(834, 1194, 2, iPad),
};
