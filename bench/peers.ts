// The programs that snapref is measured against and on. They are installed on demand, outside the project.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { safeFileName, writeWhole } from "../base/files/files.ts";

export const PLAYWRIGHT_TEST = "@playwright/test@1.66.1";
export const PLAYWRIGHT_MCP = "@playwright/mcp@0.0.86";
export const REACT_LIBRARIES =
  "react@19.3.1 react-dom@19.3.1 @mui/material@9.6.0 @emotion/react@11.14.0 @emotion/styled@11.14.1";

/** The `node_modules` that holds `spec`. */
export function peerModules(spec: string): string {
  const folder = path.join(os.homedir(), ".cache", "snapref-bench", safeFileName(spec));
  const installed = path.join(folder, "installed");
  if (!existsSync(installed)) {
    writeWhole(path.join(folder, "package.json"), "{}");
    execSync(`npm install --ignore-scripts ${spec}`, { cwd: folder, stdio: "ignore" });
    writeWhole(installed, "");
  }
  return path.join(folder, "node_modules");
}
