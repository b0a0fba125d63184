import { SnaprefError, type SourcePosition } from "../../base/errors.ts";
import { DEFAULT_LIMITS } from "../../base/limits.ts";
import { isMap } from "../../base/plain-data.ts";
import { escapeRegExp } from "../../base/text.ts";
import { normalOrigins } from "../../browser/network/origins.ts";
import { readSettings } from "../../dsl/playbook/keys.ts";
import { parseTarget } from "../../dsl/targets/parse.ts";
import { FLAG_SHAPES } from "./flags.ts";
import * as is from "./shapes.ts";
import type { Config, RunFlags } from "./types.ts";

const watch = is.oneOrMore(is.text);
const commandServer = is.keys(
  {
    command: is.text,
    url: is.url("http", "https"),
    cwd: is.text,
    env: is.map(is.rule("a text", (value) => typeof value === "string" || typeof value === "number")),
    timeout: is.duration,
    reuseExisting: is.yesOrNo,
    watch,
  },
  "command",
  "url",
);
const folderServer = is.keys({ folder: is.text, port: is.wholeNumber(0, 65_535), fallback: is.text, watch }, "folder");

const webServer: is.Shape = (value, at) => {
  const isCommand = isMap(value) && ("command" in value || "url" in value);
  if (isCommand && "folder" in value) return [{ at, message: "takes command and url, or folder, not both" }];
  return (isCommand ? commandServer : folderServer)(value, at);
};

const login: is.Shape = (value, at) => {
  const made = is.keys({ playbook: is.text, check: is.text, maxAge: is.duration }, "playbook");
  const saved = is.keys({ storageState: is.text, check: is.text }, "storageState");
  if (!isMap(value) || value.storageState === undefined) return made(value, at);
  return value.playbook ? [{ at, message: "takes playbook or storageState, not both" }] : saved(value, at);
};

const day = is.rule('a date like "2027-03-31"', (value) => {
  const date = new Date(String(value));
  return !Number.isNaN(date.getTime()) && date.toISOString().slice(0, 10) === value;
});
const target = is.parsedBy((value) => parseTarget(value));
const emulate: is.Shape = (value) => is.parsedBy(() => readSettings({ emulate: value }))(value, []);
const verb = is.rule(
  "a step made with defineVerb",
  (value) => isMap(value) && typeof value.name === "string" && typeof value.run === "function" && isMap(value.fields),
);

const OWN_KEYS: Record<Exclude<keyof Config, keyof RunFlags>, is.Shape> = {
  paths: is.oneOrMore(is.text),
  webServer: is.oneOrMore(webServer),
  secrets: is.list(is.text),
  targets: is.map(target),
  logins: is.map(login),
  ready: target,
  emulate,
  allowOrigins: is.list(is.parsedBy((entry) => normalOrigins([String(entry)]))),
  limits: is.keys(Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((name) => [name, is.wholeNumber(1)]))),
  quarantine: is.list(is.keys({ test: is.text, reason: is.text, until: day }, "test", "reason", "until")),
  verbs: is.list(verb),
  browserVersion: is.text,
  sandbox: is.yesOrNo,
  launchArgs: is.list(is.text),
  junit: is.keys({ classname: is.oneOf(["file", "dotted"]) }),
};

/** Where a key is written: each name of its path is looked for after the one before. */
export function findKey(file: string, source: string, at: is.KeyPath): SourcePosition {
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
export function assertConfig(value: unknown, place?: (at: is.KeyPath) => SourcePosition): asserts value is Config {
  const [problem] = is.keys({ ...FLAG_SHAPES, ...OWN_KEYS })(value, []);
  if (!problem) return;
  const name = problem.at.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
  throw new SnaprefError("usage", `${name.slice(1) || "the config"} ${problem.message}`, {
    hint: problem.hint,
    position: place?.(problem.at),
  });
}
