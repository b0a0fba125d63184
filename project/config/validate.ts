import {
  DEFAULT_LIMITS,
  escapeRegExp,
  isMap,
  mapEntries,
  parseDuration,
  quote,
  SnaprefError,
  type SourcePosition,
  withoutUnset,
} from "../../base/index.ts";
import { type Emulation, isBrowserVersion, normalOrigins, VERSION_HINT } from "../../browser/index.ts";
import {
  dottedName,
  Mistake,
  parseTarget,
  type Path,
  PLAYBOOK_EXTENSION,
  readConfigOverlays,
  readHttp,
  readSettings,
  type Schema,
  validate,
  withDetails,
  within,
} from "../../dsl/index.ts";
import { createRegistry } from "../verbs.ts";
import { FLAGS_SCHEMA } from "./flags.ts";
import * as is from "./shapes.ts";
import { type Config, type RunFlags, WHOLE_RUN_KEYS } from "./types.ts";

/** Checks a map that has two forms, as `webServer` has a command or a folder. It refuses a mix of their keys. */
function eitherForm(...forms: [Form, Form]): Schema["check"] {
  return (value) => {
    const given = Object.keys(withoutUnset(value as object));
    const form = forms.find(({ needs }) => needs.some((key) => given.includes(key))) ?? forms[0];
    const stray = given.find((key) => !form.needs.includes(key) && !form.takes.includes(key));
    const missing = form.needs.find((key) => !given.includes(key));
    const hint = `give ${forms.map(({ needs }) => needs.join(" and ")).join(", or else ")}`;
    if (stray) throw new Mistake([stray], `it does not go with ${form.needs.join(" and ")}`, hint);
    if (missing) throw new Mistake([], `the key ${missing} is missing`, hint);
  };
}

interface Form {
  needs: string[];
  takes: string[];
}

const webServer: Schema = {
  ...is.keys({
    command: is.text,
    url: is.url("http", "https"),
    cwd: is.text,
    env: is.map({ type: ["string", "number"] }),
    timeout: is.duration,
    reuseExisting: is.yesOrNo,
    folder: is.text,
    port: is.wholeNumber(0, 65_535),
    fallback: is.text,
    watch: is.oneOrMore(is.text),
  }),
  check: eitherForm(
    { needs: ["command", "url"], takes: ["cwd", "env", "timeout", "reuseExisting", "watch"] },
    { needs: ["folder"], takes: ["port", "fallback", "watch"] },
  ),
};
const login: Schema = {
  ...is.keys({ playbook: is.text, storageState: is.text, check: is.text, maxAge: is.duration }),
  check: eitherForm({ needs: ["playbook"], takes: ["check", "maxAge"] }, { needs: ["storageState"], takes: ["check"] }),
};
const day = is.rule('a date like "2027-03-31"', (value) => {
  const date = new Date(String(value));
  return !Number.isNaN(date.getTime()) && date.toISOString().slice(0, 10) === value;
});
const target: Schema = { check: (value) => parseTarget(value) };
const verb = is.rule(
  "a step made with defineVerb",
  (value) => isMap(value) && typeof value.name === "string" && typeof value.run === "function" && isMap(value.fields),
);

const timeout: Schema = { check: is.rule("a time longer than 0", (value) => parseDuration(String(value)) > 0) };
const hook: Schema = {
  check: is.rule(
    "a playbook's path or a function",
    (value) => typeof value === "function" || (typeof value === "string" && PLAYBOOK_EXTENSION.test(value)),
    "for a script, import its function in the config and give that",
  ),
};

const OWN_KEYS: Record<Exclude<keyof Config, keyof RunFlags | "projects">, Schema> = {
  setup: hook,
  teardown: hook,
  timeouts: is.keys({ step: timeout, navigation: timeout, test: timeout }),
  // Their steps are read once the config's verbs are known.
  overlays: is.list({}),
  paths: is.oneOrMore(is.text),
  webServer: is.oneOrMore(webServer),
  secrets: is.list(is.text),
  targets: is.map(target),
  logins: is.map(login),
  ready: target,
  testIdAttribute: {
    check: is.rule(
      'an attribute\'s name, such as "data-cy"',
      (name) => typeof name === "string" && /^[a-z_][\w:.-]*$/i.test(name),
    ),
  },
  waitForWork: is.yesOrNo,
  emulate: { check: readEmulation },
  http: { check: readHttp },
  allowOrigins: is.list({ check: (entry) => normalOrigins([String(entry)]) }),
  limits: is.keys(mapEntries(DEFAULT_LIMITS, () => is.wholeNumber(1))),
  quarantine: is.list(is.keys({ test: is.text, reason: is.text, until: { check: day } }, "test", "reason", "until")),
  verbs: is.list({ check: verb }),
  browserVersion: { check: is.rule("a version of a browser", (value) => isBrowserVersion(value), VERSION_HINT) },
  sandbox: is.yesOrNo,
  launchArgs: is.list(is.text),
  junit: is.keys({ classname: { type: "string", enum: ["file", "dotted"] } }),
};

const forWholeRun: Schema = {
  check() {
    throw new SnaprefError("usage", "it is about the whole run, so a project cannot have its own", {
      hint: "move it to the top of the config",
    });
  },
};
const projectName = is.rule(
  "a name of letters, digits, spaces, dots, dashes and underscores",
  (value) => typeof value === "string" && /^[\p{L}\p{N}]([\p{L}\p{M}\p{N} _.-]{0,58}[\p{L}\p{M}\p{N}])?$/u.test(value),
);
const ALL_KEYS = { ...FLAGS_SCHEMA.properties, ...OWN_KEYS };
const wholeRunKeys = Object.fromEntries(WHOLE_RUN_KEYS.map((key) => [key, forWholeRun]));

export const CONFIG_SCHEMA: Schema = is.keys({
  ...ALL_KEYS,
  projects: is.list(is.keys({ name: { check: projectName }, ...ALL_KEYS, ...wholeRunKeys }, "name")),
});

/** What the schema cannot say, because it depends on other keys. */
function checkTogether({ projects = [], overlays, verbs }: Config): void {
  const checkOverlays = (own: Config["overlays"]): unknown =>
    own && readConfigOverlays({ overlays: own }, createRegistry(verbs));
  checkOverlays(overlays);
  // Names become folders, which on some systems ignore case.
  const names = projects.map(({ name }) => name.toLowerCase());
  for (const [index, project] of projects.entries()) {
    if (names.indexOf(names[index] ?? "") < index)
      throw new Mistake(["projects", index, "name"], `two projects are named ${quote(project.name)}`, "rename one");
    within(["projects", index], () => checkOverlays(project.overlays));
  }
}

/** Reads the config's `emulate` as a playbook's is read. */
export function readEmulation(emulate: unknown): Emulation | undefined {
  try {
    return readSettings({ emulate }).emulate;
  } catch (error) {
    if (error instanceof Mistake) error.path = error.path.slice(1);
    throw error;
  }
}

/** Finds where a key is written in the config's source, by searching for each name of its path after the one before. */
export function findKey(file: string, source: string, at: Path): SourcePosition {
  const code = source.replace(/^\s*(\/\/|\/?\*).*$/gm, (comment) => comment.replace(/./g, " "));
  let offset = Math.max(0, code.search(/export\s+default|module\.exports/));
  let skip = 0;
  for (const key of at) {
    if (typeof key === "number") {
      skip = key;
      continue;
    }
    const written = [...code.matchAll(new RegExp(`(?<=[{,]\\s*["']?)${escapeRegExp(key)}["']?\\s*[:,}(]`, "g"))];
    const later = written.filter((match) => match.index > offset);
    offset = (later[skip] ?? later[0] ?? written[0])?.index ?? offset;
    skip = 0;
  }
  const before = source.slice(0, offset).split("\n");
  const line = before.length;
  return { file, line, column: (before.at(-1)?.length ?? 0) + 1, source: source.split(/\r?\n/)[line - 1] };
}

/** Throws the first thing wrong with a config. `place` finds a key in the file that it came from. */
export function assertConfig(value: unknown, place?: (at: Path) => SourcePosition): asserts value is Config {
  try {
    validate(CONFIG_SCHEMA, value, { owner: "the config", nameOf: dottedName });
    checkTogether(value as Config);
  } catch (error) {
    throw error instanceof Mistake ? withDetails(error, { position: place?.(error.path) }) : error;
  }
}
