import type { LookupFunction } from "node:net";
import type { Limits, Redactor } from "../../base/index.ts";
import type { TestClipboard } from "../clipboard/clipboard-api.ts";
import type { HttpSettings } from "../network/http-access.ts";
import type { LoadFailure, Refusal } from "../network/origins.ts";
import type { Query } from "../targets/query.ts";

/** The `emulate` key of a playbook or config. Keys beside `device` override the device's own. */
export interface Emulation {
  device?: string;
  width?: number;
  height?: number;
  device_scale_factor?: number;
  mobile?: boolean;
  touch?: boolean;
  locale?: string;
  timezone?: string;
  color_scheme?: "light" | "dark" | "no-preference";
  reduced_motion?: "reduce" | "no-preference";
  forced_colors?: "active" | "none";
  media?: "screen" | "print";
  user_agent?: string;
  geolocation?: { latitude: number; longitude: number; accuracy?: number };
  permissions?: string[];
}

export interface Cookie {
  name: string;
  value: string;
  domain: string;
  path: string;
  /** Seconds since 1970, or -1 for a session cookie. */
  expires: number;
  httpOnly: boolean;
  secure: boolean;
  sameSite?: "Strict" | "Lax" | "None";
  partitionKey?: { topLevelSite: string; hasCrossSiteAncestor: boolean };
}

export interface StoredItem {
  name: string;
  value: string;
}

export interface OriginStorage {
  origin: string;
  localStorage: StoredItem[];
  sessionStorage?: StoredItem[];
  indexedDB?: unknown[];
}

/** What a login leaves in a browser. A Playwright `storageState` file has this shape too. */
export interface StorageState {
  cookies: Cookie[];
  origins: OriginStorage[];
}

export interface ContextOptions {
  /** Masks page text before it is cut short, and learns what is put into password fields. */
  redactor: Redactor;
  limits: Limits;
  /** Where finished downloads are kept. Created on first use. */
  downloadFolder: string;
  emulate?: Emulation;
  /** Its `proxy` holds for `request` steps. For pages, the `proxy` below must lead to it. */
  http?: HttpSettings;
  storage?: StorageState;
  /** Follows the timers and requests that its pages start, so that steps can wait for them. */
  followsWork?: boolean;
  /** CSS animations and transitions end as soon as they begin. */
  finishesAnimations?: boolean;
  /** It may be a context that an earlier test had and that was wiped, and may be kept in its turn. */
  isReusable?: boolean;
  /** By default it has one of its own. */
  clipboard?: TestClipboard;
  /** Awaited after each page load. */
  ready?: Query;
  /** What `testid` targets read, in place of `data-testid`. */
  testIdAttribute?: string;
  /** Sends all the context's traffic through a proxy, loopback included: `http://127.0.0.1:PORT`. */
  proxy?: string;
  /** Resolves host names for `request` steps, which Node sends itself; it may refuse an address. */
  lookup?: LookupFunction;
  /** Says why a tab may not load `url` as its own document, or returns undefined to allow it. */
  refuseDocument?: (url: string) => Refusal | undefined;
  /** The same for each hop of a `request` step. */
  refuseRequest?: (url: string) => Refusal | undefined;
  /** Why the proxy did not deliver `url`. The browser only sees it hang up. */
  proxyFailure?: (url: string) => LoadFailure | undefined;
}
