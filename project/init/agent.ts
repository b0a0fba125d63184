// What a coding agent needs in a project: the MCP server in its client's settings, and a skill.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { applyEdits, modify, parse, type ParseError } from "jsonc-parser";
import { decodeText, isMap, listOf, SnaprefError, writeWhole } from "../../base/index.ts";
import { loadProject, type Project } from "../config/project.ts";
import type { InitResult } from "./project.ts";
import { SKILL } from "./skill.ts";

const LOCAL_HOSTS = ["localhost", "127.0.0.1"];
const GRANTS = ["--allow-drive", "--allow-host-read", "--allow-host-write"];

/** Each is written if the project has one of the folders in `with`, or always if there are none. */
const CLIENTS = [
  { file: ".mcp.json", key: "mcpServers", with: [] },
  { file: ".cursor/mcp.json", key: "mcpServers", with: [".cursor"], root: "${workspaceFolder}" },
  { file: ".vscode/mcp.json", key: "servers", with: [".vscode"], root: "${workspaceFolder}" },
];
const SKILLS = [
  { file: ".claude/skills/snapref/SKILL.md", with: [] },
  { file: ".agents/skills/snapref/SKILL.md", with: [".agents", ".codex"] },
];

export interface AgentInit extends InitResult {
  hasConfig: boolean;
  /** What the new settings let an agent do, in words. */
  allowed?: string;
}

/** Empty if the config has a list of its own, which the server then uses. */
function originsFor(config: Project): string[] {
  if (config.allowOrigins?.length) return [];
  const urls = [config, ...config.named].flatMap(({ baseUrl, webServer }) => [
    ...listOf(baseUrl),
    ...webServer.flatMap((server) => ("url" in server ? server.url : [])),
  ]);
  const others = urls.map((url) => new URL(url)).filter(({ hostname }) => !LOCAL_HOSTS.includes(hostname));
  return [...new Set([...LOCAL_HOSTS, ...others.map(({ origin }) => origin)])];
}

/** The file with our server added and all else as it was. Undefined if it has a server of that name. */
function withServer(file: string, key: string, server: object): string | undefined {
  const saved = existsSync(file) ? decodeText(readFileSync(file)) : "";
  const text = saved.trim() === "" ? "{}\n" : saved;
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true });
  const servers = isMap(settings) && (key in settings ? settings[key] : {});
  if (errors.length > 0 || !isMap(servers)) {
    const lines = text.slice(0, errors[0]?.offset ?? 0).split("\n");
    throw new SnaprefError(
      "usage",
      errors[0] ? "this is not valid JSON" : `this must be a map, with a map under "${key}"`,
      {
        position: { file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 },
        hint: "mend the file and try again; nothing has been written",
      },
    );
  }
  if (Object.hasOwn(servers, "snapref")) return undefined;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  return applyEdits(text, modify(text, [key, "snapref"], server, { formattingOptions }));
}

/** Settings may hold tokens, and may be a link to a file that several clients share. */
function writeInPlace(file: string, text: string): void {
  if (existsSync(file)) writeWhole(realpathSync(file), text, { mode: statSync(file).mode });
  else writeWhole(file, text);
}

export async function initAgent(folder: string): Promise<AgentInit> {
  const project = await loadProject({ cwd: folder });
  const origins = originsFor(project);
  const has = (name: string): boolean => existsSync(path.join(folder, name));
  const isWanted = (entry: { with: string[] }): boolean => entry.with.length === 0 || entry.with.some(has);
  const args = ["--no", "snapref", "mcp", "--tools", "tests", ...GRANTS];
  if (origins.length > 0) args.push("--allow-origins", origins.join(","));

  const settings = CLIENTS.filter(isWanted).map(({ file, key, root }) => {
    const server = { type: "stdio", command: "npx", args: root ? [...args, "--root", root] : args };
    return { file, text: withServer(path.join(folder, file), key, server) };
  });
  const files = [
    ...settings,
    ...SKILLS.filter(isWanted).map(({ file }) => ({ file, text: has(file) ? undefined : SKILL })),
  ];
  for (const { file, text } of files) if (text) writeInPlace(path.join(folder, file), text);
  const reach = origins.length > 0 ? origins.join(", ") : "the config's allowOrigins";
  return {
    written: files.flatMap(({ file, text }) => (text ? file : [])),
    kept: files.flatMap(({ file, text }) => (text ? [] : file)),
    hasConfig: project.configFile !== undefined,
    allowed: settings.some(({ text }) => text)
      ? `These settings let the agent drive a browser, and read and write files in this folder.\nIts browser may reach only ${reach}.`
      : undefined,
  };
}
