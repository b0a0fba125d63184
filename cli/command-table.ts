import type { Command } from "commander";

export interface CommandEntry {
  name: string;
  summary: string;
  /**
   * The command's file. `define` adds its arguments, options and action. An action ends by returning, by setting
   * `process.exitCode`, or by throwing a SnaprefError.
   */
  load: () => Promise<{ define: (command: Command) => void }>;
}

/** Every command, under its heading in the help. Only the one that is called is loaded. */
export const COMMANDS: Record<string, CommandEntry[]> = {
  "Tests:": [
    { name: "run", summary: "Run playbooks", load: () => import("./commands/run.ts") },
    {
      name: "watch",
      summary: "Run playbooks, and again when a file changes",
      load: () => import("./commands/watch.ts"),
    },
    { name: "ui", summary: "Run, mend and record tests in a web page", load: () => import("./commands/ui.ts") },
    { name: "check", summary: "Validate playbooks without a browser", load: () => import("./commands/check.ts") },
    {
      name: "codegen",
      summary: "Record what you do in a browser as a playbook",
      load: () => import("./commands/codegen.ts"),
    },
    { name: "resume", summary: "Let a paused test go on", load: () => import("./commands/resume.ts") },
    { name: "fix", summary: "Repair the targets of the last run's failures", load: () => import("./commands/fix.ts") },
    { name: "show", summary: "Open the last run's report", load: () => import("./commands/show.ts") },
    {
      name: "trace",
      summary: "Print the page, console and requests at a step of a test",
      load: () => import("./commands/trace.ts"),
    },
    { name: "merge", summary: "Join the results of shards", load: () => import("./commands/merge.ts") },
    {
      name: "init",
      summary: "Write a config, a first playbook and a workflow",
      load: () => import("./commands/init.ts"),
    },
  ],
  "Named sessions:": [
    { name: "open", summary: "Start a browser that outlives the command", load: () => import("./commands/open.ts") },
    { name: "exec", summary: "Run one step in a session", load: () => import("./commands/exec.ts") },
    { name: "script", summary: "Run a playbook in a session", load: () => import("./commands/script.ts") },
    { name: "list", summary: "List the sessions", load: () => import("./commands/list.ts") },
    { name: "close", summary: "End a session", load: () => import("./commands/close.ts") },
    {
      name: "gc",
      summary: "Preview or remove dead sessions and unused profiles",
      load: () => import("./commands/gc.ts"),
    },
  ],
  "Agents:": [
    { name: "mcp", summary: "Serve the browser to an MCP client over stdio", load: () => import("./commands/mcp.ts") },
    { name: "export", summary: "Print what a session did as a playbook", load: () => import("./commands/export.ts") },
    { name: "demo", summary: "Show that a guarantee holds, with a receipt", load: () => import("./commands/demo.ts") },
  ],
  "Pages:": [
    { name: "skill", summary: "Extract a page's fields with a skill", load: () => import("./commands/skill.ts") },
    { name: "job-posting", summary: "Extract a job posting", load: () => import("./commands/job-posting.ts") },
    { name: "shot", summary: "Make a pack of framed screenshots", load: () => import("./commands/shot.ts") },
    {
      name: "record",
      summary: "Make a video of a session, as MP4 and GIF",
      load: () => import("./commands/record.ts"),
    },
  ],
  "Browsers:": [
    {
      name: "runtime",
      summary: "Install, list, verify, prune and benchmark browsers",
      load: () => import("./commands/runtime.ts"),
    },
    { name: "doctor", summary: "Say which browser would be launched", load: () => import("./commands/doctor.ts") },
    {
      name: "self-test",
      summary: "Prove that clicks land in this browser",
      load: () => import("./commands/self-test.ts"),
    },
  ],
  "Help:": [{ name: "version", summary: "Print the version", load: () => import("./commands/version.ts") }],
};
