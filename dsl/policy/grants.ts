import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import path from "node:path";
import { homePath, isInside, SnaprefError } from "../../base/index.ts";
import { originError, type OriginRules, refuseUrl, schemeRefusal } from "../../browser/index.ts";
import type { Grant, Policy } from "./policy.ts";

/** What one caller may do. Plain data, so that it travels with a request and the session's holder enforces it. */
export interface Grants {
  drive: boolean;
  hostRead: boolean;
  hostWrite: boolean;
  /** The names that `${env.NAME}` may read, given `hostRead`. */
  allowEnv: readonly string[] | "all";
  /** The caller's values of those names. The holder's own environment is never read. */
  env: Readonly<Record<string, string | undefined>>;
  /** Set for a caller that is not the person at the keyboard. */
  confinement?: Confinement;
}

/** Paths stay inside a root, no file is replaced, and only http(s) and about:blank open. */
export interface Confinement {
  /** Absolute. Without one, no path is allowed. */
  root?: string;
  /** Absolute paths that count as outside it, such as a config file with a name of its own. */
  hidden?: readonly string[];
  /** Checked for a step's own URL, before any browser is asked. The session's proxy does the rest. */
  origins?: OriginRules;
}

const REFUSALS: Record<Grant, [key: "drive" | "hostRead" | "hostWrite", words: string]> = {
  drive: ["drive", "driving disabled"],
  "host-read": ["hostRead", "host read disabled"],
  "host-write": ["hostWrite", "host write disabled"],
};
const CONFIG_NAME = /^snapref\.config\.\w+$/i;
const MOST_LINKS = 40;

export function policyFor(grants: Grants): Policy {
  const origins = grants.confinement?.origins ?? {};
  const require = (grant: Grant, what: string): void => {
    const [key, words] = REFUSALS[grant];
    if (!grants[key]) throw refusal(`${words}: ${what} needs the ${grant} grant`, `grant it with --allow-${grant}`);
  };
  return {
    require,
    checkUrl(url) {
      if (!grants.confinement) return;
      // The rules take a WebSocket's address for its origin, but no step can open one.
      const refused = /^wss?:/i.test(url) ? schemeRefusal("ws:") : refuseUrl(origins, url, "resource");
      if (refused) throw originError(refused);
    },
    checkPath(file, access) {
      require(`host-${access}`, `${access === "read" ? "reading" : "writing"} ${file}`);
      return grants.confinement ? confinedPath(file, access, grants.confinement) : file;
    },
    readEnv(name) {
      require("host-read", `\${env.${name}}`);
      if (grants.allowEnv !== "all" && !grants.allowEnv.includes(name)) {
        throw refusal(`host read disabled for \${env.${name}}`, `list ${name} in --allow-env`);
      }
      return Object.hasOwn(grants.env, name) ? grants.env[name] : undefined;
    },
  };
}

function refusal(message: string, hint: string): SnaprefError {
  return new SnaprefError("policy", message, { hint });
}

/** Returns the path with its links followed, so that what was checked is what gets used. */
export function confinedPath(file: string, access: "read" | "write", { root, hidden = [] }: Confinement): string {
  const outside = (why: string, hint: string): SnaprefError => refusal(`outside root: ${file} ${why}`, hint);
  if (root === undefined) throw outside("cannot be used, since there is no root", "name a folder with --root");
  const [realRoot, real] = [withLinksFollowed(root), withLinksFollowed(file)];
  if (!realRoot || !real || !isInside(realRoot, real)) {
    throw outside(`does not resolve inside ${root}`, "use a path inside that folder");
  }
  const isPrivate =
    path
      .relative(realRoot, real)
      .split(path.sep)
      .some((part) => part.startsWith(".") || CONFIG_NAME.test(part)) ||
    [homePath(), ...hidden].some((place) => isInside(withLinksFollowed(place) ?? place, real));
  if (isPrivate) throw outside("is private", "dot-paths, the config and SNAPREF_HOME are outside every root");
  if (access === "write" && exists(real)) {
    throw refusal(`host write disabled for ${file}: a write never replaces a file`, "choose a new name");
  }
  return real;
}

function exists(file: string): boolean {
  try {
    return Boolean(lstatSync(file));
  } catch {
    return false;
  }
}

/** Where a path leads, even if its end does not exist yet or is a dangling link. Undefined for a loop of links. */
function withLinksFollowed(file: string, linksLeft = MOST_LINKS): string | undefined {
  const absolute = path.resolve(file);
  try {
    return realpathSync.native(absolute);
  } catch {
    const parent = path.dirname(absolute);
    const realParent = parent === absolute ? undefined : withLinksFollowed(parent, linksLeft);
    if (realParent === undefined) return undefined;
    const entry = path.join(realParent, path.basename(absolute));
    if (!exists(entry) || !lstatSync(entry).isSymbolicLink()) return entry;
    return linksLeft > 0 ? withLinksFollowed(path.resolve(realParent, readlinkSync(entry)), linksLeft - 1) : undefined;
  }
}
