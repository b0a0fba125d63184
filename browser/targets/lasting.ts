// Whether an id, a class or an attribute will be the same tomorrow. Shared with the injected code, so it imports no code.
import type { LineDetails } from "./line.ts";

/**
 * - `stable`: somebody chose it.
 * - `numbered`: it has a number, which may be a record's own or only its place in a list.
 * - `generated`: a program made it up, and may make up another at the next load or build.
 */
export type Lasting = "stable" | "numbered" | "generated";

/** The counters of React, Angular, Vue, Ember, jQuery UI, Ext, GWT, JSF and their component libraries. */
const COUNTER =
  /[«»]|:[a-z]\w{0,6}:|(^|[-_])_[rR]_\w+_|^(ember|radix|headlessui|base-ui|mui|react|downshift|rc|mat|cdk|ng|v|el-id|pv|pr_id|ui-id|ext|yui|gwt|j_idt?|jss|tippy|select2|uid)(?![a-z]).*\d/;
/** Classes of CSS-in-JS libraries and CSS modules. */
const STYLE_HASH = /^_|^(css|sc|jsx|svelte|astro|emotion|ng)-|__(?=[\w-]{5}$)(?![A-Z]?[a-z]+$)(?![a-z_-]+$)/;
/** What an element is like at the moment, or where it stands. */
const STATE =
  /(^|[-_])(active|selected|current|checked|pressed|open|opened|closed|expanded|collapsed|hover|hovered|focus|focused|highlighted|dragging|loading|dirty|changed|touched|invalid|valid|disabled|visible|hidden|show|state|status|first|last|odd|even|index|idx|rowindex|colindex|pos|position|[xy]|width|height|side|placement)$/i;

function isRandom(word: string): boolean {
  const count = (pattern: RegExp): number => word.match(pattern)?.length ?? 0;
  if (/\d{9}/.test(word) || /^(?=.*\d)(?=.*[a-f])[\da-f]{8,}$/i.test(word)) return true;
  // Words with a number inside, such as oauth2client, have longer runs of letters.
  if (word.length >= 5 && count(/\d[a-z]/gi) >= (/[A-Za-z][a-z]{3}/.test(word) ? 2 : 1)) return true;
  return count(/[a-z][A-Z]/g) >= 2 && count(/[a-z][A-Z]/g) * 3 >= word.length;
}

/** Of an id, or of an attribute's value. */
export function lastingOf(text: string): Lasting {
  if (COUNTER.test(text) || text.split(/[^a-z\d]+/i).some(isRandom)) return "generated";
  return /\d(?![a-z\d])/i.test(text) ? "numbered" : "stable";
}

export const isGeneratedClass = (name: string): boolean => STYLE_HASH.test(name) || lastingOf(name) === "generated";

/** A class with a number or a sign in it is a measure or a variant, as in `mt-2` and `hover:underline`. */
export const isLastingClass = (name: string): boolean =>
  /^[a-z][a-z_-]*$/i.test(name) && !isGeneratedClass(name) && !STATE.test(name);

/** Whether a `data-` attribute of this name says what its element is. */
export const isNamingData = (name: string): boolean =>
  /^data-[a-z][a-z\d_-]*$/.test(name) &&
  !/^data-(v-|react|radix|headlessui|ng-|astro-|svelte|emotion|styled)|token|secret|passw|csrf|nonce/.test(name) &&
  !STATE.test(name) &&
  lastingOf(name) === "stable";

/** What a selector that somebody wrote depends on, by its weakest part. `styling` has only tags and classes. */
export function basisOfCss(css: string): Lasting | "position" | "styling" {
  const values: string[] = [];
  const attribute = /\[\s*([\w-]+)\s*(?:[~|^$*]?=\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^\]\s]*))?[^\]]*\]/g;
  let isByPlace = false;
  const rest = css.replace(attribute, (_, name: string, value: string = "") => {
    isByPlace ||= /(index|idx|pos|position|posinset)$/.test(name);
    if (!["class", "style", "type", "role"].includes(name)) values.push(value.replace(/^["']|["']$/g, ""));
    return "";
  });
  if (isByPlace || /(?<!\\)(:(nth-|first-|last-)|[+~])/.test(rest)) return "position";
  const named = (sign: string): string[] =>
    [...rest.matchAll(/([#.])((?:[^\s#.:>,()\\]|\\[\da-f]{1,6} ?|\\.)+)/g)]
      .filter(([, own]) => own === sign)
      .map(([, , name = ""]) => name.replace(/\\3(\d) ?|\\/g, "$1"));
  const kinds = [...values, ...named("#")].map(lastingOf);
  if (kinds.includes("generated") || named(".").some(isGeneratedClass)) return "generated";
  if (kinds.length === 0) return "styling";
  return kinds.includes("numbered") ? "numbered" : "stable";
}

/** The same of a snapshot's line. A state, a value, or a name that is cut or empty says no more than a class does. */
export function basisOfLine(name: string, details: LineDetails = {}): Lasting | "styling" | "name" {
  const { id, testid, title, placeholder, text: _text, plain: _plain, ...passing } = details;
  const kinds = [id, testid].flatMap((given) => (given ? lastingOf(given) : []));
  if (kinds.includes("generated")) return "generated";
  const isNamed = [name, id, testid, title, placeholder].some(Boolean);
  if (!isNamed || Object.keys(passing).length > 0 || /… \d+ more$/.test(name)) return "styling";
  return kinds.includes("numbered") ? "numbered" : "name";
}
