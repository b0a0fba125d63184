import type { BidiSession } from "./connection.ts";

/** Undefined gives a preference the value that Firefox started with. */
export type PreferenceValues = Record<string, number | boolean | undefined>;

const SET = `(changes) => {
  const { prefs } = Services;
  const first = (globalThis.snaprefFirstPreferences ??= new Map());
  for (const [name, wanted] of JSON.parse(changes)) {
    const read = prefs.getPrefType(name) === prefs.PREF_BOOL ? "getBoolPref" : "getIntPref";
    if (!first.has(name)) first.set(name, prefs.prefHasUserValue(name) ? prefs[read](name) : null);
    const value = wanted ?? first.get(name);
    if (value === null) prefs.clearUserPref(name);
    else prefs[typeof value === "boolean" ? "setBoolPref" : "setIntPref"](name, value);
  }
}`;

/**
 * BiDi has no command for the colour scheme, touch and a few more. They are preferences of the whole process, which
 * can follow the test because Firefox runs one at a time. They are set by a script in the browser's own window.
 */
export class Preferences {
  readonly #root: BidiSession;
  #now: PreferenceValues = {};
  #setting: Promise<unknown> = Promise.resolve();
  #window: Promise<string> | undefined;

  constructor(root: BidiSession) {
    this.#root = root;
  }

  /** Any that were set before, and are not among these, are taken back. */
  become(wanted: PreferenceValues): Promise<unknown> {
    const changes = Object.keys({ ...this.#now, ...wanted })
      .filter((name) => this.#now[name] !== wanted[name])
      .map((name) => [name, wanted[name] ?? null]);
    this.#now = wanted;
    if (changes.length > 0) this.#setting = this.#set(JSON.stringify(changes));
    return this.#setting;
  }

  async #set(changes: string): Promise<void> {
    const ownWindows = { maxDepth: 0, "moz:scope": "chrome" };
    this.#window ??= this.#root
      .send("browsingContext.getTree", ownWindows)
      .then(({ contexts }) => contexts[0]?.context ?? "");
    await this.#root.send("script.callFunction", {
      functionDeclaration: SET,
      arguments: [{ type: "string", value: changes }],
      target: { context: await this.#window },
      awaitPromise: false,
    });
  }
}
