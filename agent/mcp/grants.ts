// From the server's flags and environment to what its one client may do.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { SnaprefError } from "../../base/index.ts";
import { normalOrigins } from "../../browser/index.ts";
import type { Caller } from "../../sessions/index.ts";

export interface GrantFlags {
  allowDrive?: boolean;
  allowHostRead?: boolean;
  allowHostWrite?: boolean;
  /** Each item may be a comma list. */
  allowEnv?: string[];
  allowOrigins?: string[];
  allowResources?: string[];
  root?: string;
  config?: string;
}

function rootFolder(given: string | undefined): string | undefined {
  const root = path.resolve(given ?? ".");
  if (!fs.statSync(root, { throwIfNoEntry: false })?.isDirectory())
    throw new SnaprefError("usage", `--root: ${root} is not a folder`);
  // Desktop clients start their servers in one of these folders, and nobody means to give a model all of it.
  const isTooWide = [path.parse(root).root, os.homedir()].some(
    (wide) => fs.existsSync(wide) && fs.realpathSync(wide) === fs.realpathSync(root),
  );
  return given === undefined && isTooWide ? undefined : root;
}

/** A list given as a flag replaces the variable's. Throws a `usage` error for a faulty origin or root. */
export function callerFrom(flags: GrantFlags, environment: NodeJS.ProcessEnv): Caller {
  const isOn = (flag: boolean | undefined, name: string): boolean =>
    flag === true || /^(1|true|on|yes)$/i.test(environment[`SNAPREF_MCP_${name}`]?.trim() ?? "");
  const list = (flag: string[] | undefined, name: string): string[] =>
    (flag?.join(",") ?? environment[`SNAPREF_MCP_${name}`] ?? "").split(/[\s,]+/).filter(Boolean);
  const allowEnv = list(flags.allowEnv, "ALLOW_ENV");
  const origins = {
    allowOrigins: normalOrigins(list(flags.allowOrigins, "ALLOW_ORIGINS")),
    allowResources: normalOrigins(list(flags.allowResources, "ALLOW_RESOURCES")),
  };
  const root = rootFolder(flags.root);
  return {
    cwd: root ?? process.cwd(),
    grants: {
      drive: isOn(flags.allowDrive, "ALLOW_DRIVE"),
      hostRead: isOn(flags.allowHostRead, "ALLOW_HOST_READ"),
      hostWrite: isOn(flags.allowHostWrite, "ALLOW_HOST_WRITE"),
      allowEnv,
      env: Object.fromEntries(allowEnv.map((name) => [name, environment[name]])),
      confinement: { root, origins, hidden: flags.config === undefined ? [] : [path.resolve(flags.config)] },
    },
  };
}
