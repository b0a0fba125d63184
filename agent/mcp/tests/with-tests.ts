import path from "node:path";
import { findConfig } from "../../../project/index.ts";
import type { ConnectionOptions } from "../connection.ts";
import type { McpTool } from "../tool.ts";
import { fixTool } from "./fix.ts";
import { saveTool } from "./save.ts";
import { inToolWords } from "./tool-words.ts";
import { listTool, resumeTool, runTool, traceTool } from "./tools.ts";
import { Workbench } from "./workbench.ts";

/** A connection's options for `--tools tests`, and the tools. Its sessions and its runs share one application. */
export function withTests({ caller, opening: given }: ConnectionOptions): ConnectionOptions & { tools: McpTool[] } {
  // A client may start its servers outside the project, and name that with --root.
  const [ofRoot, ofFolder] = [caller.cwd, process.cwd()].map((folder) => findConfig(folder));
  const found = ofRoot === ofFolder ? undefined : (ofRoot ?? ofFolder);
  const opening = { ...given, config: given.config === undefined ? found : path.resolve(given.config) };
  const bench = new Workbench(caller, opening);
  return {
    caller,
    opening,
    host: bench,
    tools: [listTool, runTool, resumeTool, traceTool, fixTool, saveTool].map((tool) => inToolWords(tool(bench))),
  };
}
