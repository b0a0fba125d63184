// The tools that are no single verb.
import { count, quote } from "../../base/index.ts";
import { BUILT_IN_VERBS } from "../../project/index.ts";
import { exportSession, listSessions } from "../../sessions/index.ts";
import { STEPS_FIELD, stepsIn } from "../tools/tool.ts";
import { describeLogins, describeOwnVerbs } from "./project-words.ts";
import { errorText, LONGEST_EXPORT, scriptReply, stepsReply } from "./replies.ts";
import type { McpTool } from "./tool.ts";
import { VERB_TOOLS } from "./verb-tools.ts";

const open: McpTool = {
  name: "open",
  description: "Optional. A named session keeps its profile; a throwaway does not.",
  fields: { login: { type: "string", description: "Start anew, signed in." } },
  describeFor: describeLogins,
  async run(args, { connection, session, parent }) {
    const login = args.login as string | undefined;
    if (session === undefined) {
      if (login !== undefined) await connection.signIn(login);
      await parent.race((await parent.race(connection.throwaway())).start());
      return {
        text: `ok: the throwaway session is open${login === undefined ? "" : `, signed in as ${quote(login)}`}`,
      };
    }
    const { name, idle_timeout, runtime_kind, runtime_version, profile_created } = await connection.open(
      session,
      login,
    );
    return { text: JSON.stringify({ name, idle_timeout, runtime_kind, runtime_version, profile_created }) };
  },
};

const close: McpTool = {
  name: "close",
  description: "Close a session.",
  fields: { purge_profile: { type: "boolean", description: "Delete its cookies and storage too." } },
  async run({ purge_profile }, { connection, session }) {
    if (session === undefined) return { text: JSON.stringify({ closed: await connection.closeThrowaway() }) };
    return { text: JSON.stringify(await connection.close(session, purge_profile === true)) };
  },
};

const list: McpTool = {
  name: "list",
  description: "List the named sessions.",
  fields: {},
  readOnly: true,
  sessionless: true,
  async run() {
    const sessions = await listSessions();
    const shown = sessions.map(({ name, alive, last_used_at, origins }) => ({ name, alive, last_used_at, origins }));
    return { text: JSON.stringify(shown) };
  },
};

const otherVerbs = BUILT_IN_VERBS.filter((verb) => !VERB_TOOLS.some(({ name }) => name === verb.name));

const act: McpTool = {
  name: "act",
  description:
    "Run playbook steps in order, up to the first failure. A step's key is its verb and holds the first field: " +
    '{"fill":"label \\"Name\\"","text":"Ada"}, {"assert_text":"h1","equals":"Paid"}, {"dialog":"accept"}. ' +
    `Verbs: those of the other tools, and ${otherVerbs.map(({ name }) => name).join(" ")}.`,
  fields: { steps: { type: STEPS_FIELD.type } },
  required: ["steps"],
  describeFor: describeOwnVerbs,
  async run(args, { connection, line }) {
    const steps = stepsIn(args);
    const outcomes = await (await line())("steps", { ...connection.caller, steps, substitute: true, forAgent: true });
    return stepsReply(outcomes, steps.length);
  },
};

const scriptRun: McpTool = {
  name: "script_run",
  description: "Run a YAML, JSON or Starlark playbook file. Later calls get its variables.",
  fields: { file: { type: "string" }, vars: { type: "object" }, max_steps: { type: "integer", minimum: 1 } },
  required: ["file"],
  async run(args, { connection, line }) {
    const { file, vars, max_steps } = args as { file: string; vars?: Record<string, unknown>; max_steps?: number };
    return scriptReply(await (await line())("script", { ...connection.caller, file, vars, maxSteps: max_steps }));
  },
};

const exportTool: McpTool = {
  name: "export",
  description: "Return what the session did as a YAML playbook: a test that runs with no model. Assertions are kept.",
  fields: {
    verify: { type: "boolean", description: "Replay it in a fresh session, repeating its effects." },
    numbered: { type: "boolean" },
  },
  async run({ verify, numbered }, { connection, session, line }) {
    if (verify) connection.policy.require("drive", "verifying an export");
    const verifier = verify ? connection.caller : undefined;
    const options = { name: session ?? "Exported session", numbered: numbered === true, verifier };
    const { playbook, steps, failure } = await exportSession(await line(), options);
    const error = failure?.toData();
    const verdict = verify ? `# Verified: ${count(steps, "step")} passed in a fresh session.\n` : "";
    return { text: error ? `${errorText(error)}\n\n${playbook}` : playbook + verdict, error, longest: LONGEST_EXPORT };
  },
};

export const SESSION_TOOLS: McpTool[] = [act, scriptRun, exportTool, open, close, list];
