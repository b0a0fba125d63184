import { parse, type ParseError } from "jsonc-parser";
import { isMap, type Limits, readText, SnaprefError } from "../../base/index.ts";
import type { Cookie, OriginStorage, StorageState, StoredItem } from "../../browser/index.ts";

function hasTexts(value: unknown, ...keys: string[]): value is Record<string, unknown> {
  return isMap(value) && keys.every((key) => typeof value[key] === "string");
}

function isListOf<T>(value: unknown, isItem: (item: unknown) => item is T): value is T[] | undefined {
  return value === undefined || (Array.isArray(value) && value.every(isItem));
}

const isItem = (value: unknown): value is StoredItem => hasTexts(value, "name", "value");
const isCookie = (value: unknown): value is Cookie => hasTexts(value, "name", "value", "domain");
const isOrigin = (value: unknown): value is OriginStorage =>
  hasTexts(value, "origin") && isListOf(value.localStorage, isItem) && isListOf(value.sessionStorage, isItem);

const COOKIE_DEFAULTS = { path: "/", expires: -1, httpOnly: false, secure: false };

/** `data` as a storage state with nothing left out, if it is one. */
export function toStorageState(data: unknown): StorageState | undefined {
  if (!isMap(data) || !(data.cookies ?? data.origins)) return undefined;
  if (!isListOf(data.cookies, isCookie) || !isListOf(data.origins, isOrigin)) return undefined;
  return {
    cookies: (data.cookies ?? []).map((cookie) => {
      // Playwright stores a cookie's partition as two fields: the site, and `_crHasCrossSiteAncestor`, which is true if
      // it is left out.
      const { _crHasCrossSiteAncestor, ...rest }: Cookie & { _crHasCrossSiteAncestor?: unknown } = cookie;
      const site: unknown = cookie.partitionKey;
      const hasCrossSiteAncestor = _crHasCrossSiteAncestor !== false;
      const partitionKey =
        typeof site === "string" ? { topLevelSite: site, hasCrossSiteAncestor } : cookie.partitionKey;
      return { ...COOKIE_DEFAULTS, ...rest, partitionKey };
    }),
    origins: (data.origins ?? []).map((origin) => ({ ...origin, localStorage: origin.localStorage ?? [] })),
  };
}

function causeIn(text: string, data: unknown, [fault]: ParseError[]): string {
  if (fault) return `: line ${text.slice(0, fault.offset).split("\n").length} is not valid JSON`;
  const index = isMap(data) && Array.isArray(data.cookies) ? data.cookies.findIndex((cookie) => !isCookie(cookie)) : -1;
  return index < 0 ? "" : `: cookie ${index + 1} lacks a name, value or domain`;
}

/** Reads a Playwright `storageState` file. No error quotes it, as it is full of credentials. */
export function readStorageState(file: string, limits: Limits): StorageState {
  const faults: ParseError[] = [];
  const text = readText(file, limits);
  const data: unknown = parse(text, faults, { allowTrailingComma: true });
  const state = faults.length === 0 && toStorageState(data);
  if (state) return state;
  throw new SnaprefError("usage", `${file} is not a storageState file${causeIn(text, data, faults)}`, {
    hint: 'it is JSON with "cookies" (each with name, value and domain) and "origins"',
  });
}
