// What BiDi has no command for, and a script in the browser's own window can do.
import { SnaprefError } from "../../base/index.ts";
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

const CANCEL_DOWNLOADS = `async (folder) => {
  const { Downloads } = ChromeUtils.importESModule("resource://gre/modules/Downloads.sys.mjs");
  const all = await (await Downloads.getList(Downloads.ALL)).getAll();
  await Promise.all(all.filter(({ stopped, target }) => !stopped && target.path.startsWith(folder)).map((each) => each.finalize(true)));
}`;

export class OwnWindow {
  readonly #root: BidiSession;
  #now: PreferenceValues = {};
  #setting: Promise<unknown> = Promise.resolve();
  #window: Promise<string> | undefined;

  constructor(root: BidiSession) {
    this.#root = root;
  }

  /**
   * The colour scheme, touch and a few more are preferences of the whole process, which can follow the test because
   * Firefox runs one at a time. Any that were set before, and are not among these, are taken back.
   */
  prefer(wanted: PreferenceValues): Promise<unknown> {
    const changes = Object.keys({ ...this.#now, ...wanted })
      .filter((name) => this.#now[name] !== wanted[name])
      .map((name) => [name, wanted[name] ?? null]);
    this.#now = wanted;
    if (changes.length > 0) this.#setting = this.#run(SET, JSON.stringify(changes));
    return this.#setting;
  }

  cancelDownloadsInto(folder: string): Promise<void> {
    return this.#run(CANCEL_DOWNLOADS, folder);
  }

  async #run(functionDeclaration: string, value: string): Promise<void> {
    const ownWindows = { maxDepth: 0, "moz:scope": "chrome" };
    this.#window ??= this.#root
      .send("browsingContext.getTree", ownWindows)
      .then(({ contexts }) => contexts[0]?.context ?? "");
    const answer = await this.#root.send("script.callFunction", {
      functionDeclaration,
      arguments: [{ type: "string", value }],
      target: { context: await this.#window },
      awaitPromise: true,
    });
    if (answer.type === "exception")
      throw new SnaprefError(
        "internal",
        `snapref's script in Firefox's own window failed: ${answer.exceptionDetails.text}`,
      );
  }
}
