// How a key of a project, a playbook or one of its tests is laid over the same key further out.
import { isMap, withoutUnset } from "../../base/index.ts";
import type { Emulation } from "../../browser/index.ts";

/** A playbook that names a device means that device's screen and user agent. It still takes the config's other keys. */
export function layEmulation(config: Emulation | undefined, own: Emulation | undefined): Emulation | undefined {
  if (!config || !own) return config ?? own;
  const { locale, timezone, geolocation, permissions, color_scheme, reduced_motion, forced_colors, media } = config;
  const kept = { locale, timezone, geolocation, permissions, color_scheme, reduced_motion, forced_colors, media };
  return { ...(own.device ? withoutUnset(kept) : config), ...own };
}

/** Maps are joined key by key. For anything else, a target too, the inner one wins. */
export function layKey(key: string, outer: unknown, own: unknown): unknown {
  if (key === "ready" || !isMap(outer) || !isMap(own)) return own ?? outer;
  if (key === "emulate") return layEmulation(outer, own);
  const laid = { ...outer, ...withoutUnset(own) };
  return key === "http" ? withoutUnset({ ...laid, headers: layKey("headers", outer.headers, own.headers) }) : laid;
}
