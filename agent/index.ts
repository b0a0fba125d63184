// What other folders may use of agent/.
export {
  type Checkpoint,
  type CheckpointLedger,
  createCheckpointLedger,
  type LedgerOptions,
  type PageState,
  type SavedLedger,
} from "./embedding/ledger.ts";
export { type BrowserManager, createBrowserManager, createBrowserTools } from "./embedding/manager.ts";
export type { HostLimits, ManagerOptions } from "./embedding/options.ts";
export type { SideEffect } from "./embedding/side-effect.ts";
export type { BrowserTool } from "./embedding/tools.ts";
export { Connection } from "./mcp/connection.ts";
export { callerFrom, type GrantFlags } from "./mcp/grants.ts";
export { mcpPolicyDemo } from "./mcp/policy-demo.ts";
export { serveMcp } from "./mcp/server.ts";
export { withTests } from "./mcp/tests/with-tests.ts";
export type { ToolResult } from "./tools/tool.ts";
