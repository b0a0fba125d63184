// The browser cannot tell some common readings to be harmless. Each has a stand-in here, built of calls that it can.

const KEY = '"snapref.read"';

/** A stand-in gives undefined where only the real method will do. */
const STAND_INS: Record<string, string> = {
  getElementById: `(root, id) => root instanceof Node && id !== ""
    ? [...root.querySelectorAll("[id]")].find((one) => one.getAttribute("id") === id) ?? null : undefined`,
  getItem: "(store, key) => store instanceof Storage && !(key in Storage.prototype) ? store[key] ?? null : undefined",
  getPropertyValue: `(style, name) => style instanceof CSSStyleDeclaration && /^[a-z][a-z-]*$/.test(name) &&
    typeof style[name] === "string" ? style[name] : undefined`,
  matches: "(element, css) => matching(element, css)?.includes(element)",
  closest: `(element, css) => {
    const all = matching(element, css);
    while (all && element && !all.includes(element)) element = element.parentElement;
    return all && element }`,
  // A box is harmless to get, but not to turn into JSON.
  getBoundingClientRect: `(element) => {
    const { x, y, width, height, top, right, bottom, left } = element.getBoundingClientRect();
    const toJSON = () => ({ x, y, width, height, top, right, bottom, left });
    return Object.create({ x, y, width, height, top, right, bottom, left, toJSON }) }`,
};

const CALLS = new RegExp(String.raw`(?<!\.)(\?\.|\.)(${Object.keys(STAND_INS).join("|")})\(`, "g");

/** A method that the page has replaced is always called itself. */
export const ADD_STAND_INS = `{
  const matching = (element, css) => {
    if (!(element instanceof Element) || /:scope|&/i.test(css)) return undefined;
    let root = element;
    while (root.parentNode) root = root.parentNode;
    return root instanceof Element ? undefined : [...root.querySelectorAll(css)];
  };
  const standIns = { ${Object.entries(STAND_INS)
    .map(([name, source]) => `${name}: ${source}`)
    .join(",\n")} };
  Object.defineProperty(Object.prototype, ${KEY}, { configurable: true, value(name) {
    "use strict";
    return (...args) => {
      const fits = args.length === standIns[name].length - 1 && args.every((one) => typeof one === "string") &&
        Function.prototype.toString.call(this[name]).includes("[native code]");
      const value = fits ? standIns[name](this, ...args) : undefined;
      return value === undefined ? this[name](...args) : value;
    };
  } });
}`;

export const REMOVE_STAND_INS = `delete Object.prototype[${KEY}]`;

/** `js` with its readings sent to the stand-ins. `isCodeAt` is false inside a text or a comment. */
export function withStandIns(js: string, isCodeAt: (index: number) => boolean): string {
  // An object of another frame has no stand-ins, and that error must reach us.
  if (/\b(catch|finally)\b/.test(js)) return js;
  return js.replace(CALLS, (call: string, dot: string, name: string, at: number) =>
    isCodeAt(at) ? `${dot === "." ? "" : dot}[${KEY}]("${name}")(` : call,
  );
}
