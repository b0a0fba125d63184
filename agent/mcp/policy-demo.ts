// Puts five calls through the server's own toolbox, with no browser behind it.
import { EnvironmentError } from "../../base/index.ts";
import { BrowserSource, createRegistry } from "../../project/index.ts";
import { Connection } from "./connection.ts";
import { callerFrom, type GrantFlags } from "./grants.ts";
import { type AuditLine, Toolbox } from "./toolbox.ts";

interface Trial {
  tool: string;
  allowed: boolean;
  /** Whether the call succeeded. None can without a browser. */
  ok: boolean;
  audited: boolean;
  /** The reply's first line. */
  detail: string;
}

const NO_BROWSER = "the policy let this call through; the demo starts no browser";

async function trial(flags: GrantFlags, tool: string, args: Record<string, unknown>): Promise<Trial> {
  const lines: AuditLine[] = [];
  const connection = new Connection({
    caller: callerFrom(flags, {}),
    opening: {},
    opener: async (_, outputFolder) => ({
      setup: { outputFolder },
      verbs: createRegistry(),
      choice: {},
      served: [],
      browsers: new BrowserSource(() => Promise.reject(new EnvironmentError(NO_BROWSER))),
      async close() {},
    }),
  });
  const { content, isError } = await new Toolbox(connection, (line) => lines.push(line)).call(tool, args);
  await connection.end();
  const [detail = ""] = content.flatMap((part) => (part.type === "text" ? part.text.split("\n") : []));
  const allowed = !detail.startsWith("policy:");
  const audited = lines.length === 1 && lines.every((line) => line.tool === tool && line.allowed === allowed);
  return { tool, allowed, ok: !isError, audited, detail };
}

export async function mcpPolicyDemo(): Promise<{ schema: string; ok: boolean }> {
  const driving = { allowDrive: true, allowOrigins: ["shop.example"] };
  const trials = {
    snapshot: await trial({}, "browser_snapshot", {}),
    click_denied: await trial({}, "browser_click", { target: 'button "Pay"' }),
    navigate_denied: await trial({}, "browser_navigate", { url: "https://shop.example/" }),
    navigate_granted: await trial(driving, "browser_navigate", { url: "https://shop.example/" }),
    origin_blocked: await trial(driving, "browser_navigate", { url: "https://elsewhere.example/" }),
  };
  const expected = [NO_BROWSER, "driving disabled", "driving disabled", NO_BROWSER, "origin not allowlisted"];
  const ok = Object.values(trials).every(({ audited, detail }, at) => audited && detail.includes(String(expected[at])));
  return { schema: "snapref.demo.mcp-policy.v1", ok, ...trials };
}
