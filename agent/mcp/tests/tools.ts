// The tools that list, run, resume and look into a project's tests.
import { count, listOf, SnaprefError } from "../../../base/index.ts";
import { fit, formatErrors, momentText, NO_COLORS, resumedLines, titleOf } from "../../../reporters/index.ts";
import { listedLine, Loader, runSelected, selectTests, traceMoment } from "../../../runner/index.ts";
import type { TestState } from "../../../sessions/index.ts";
import type { ToolReply } from "../../tools/tool.ts";
import { errorText } from "../replies.ts";
import type { McpTool } from "../tool.ts";
import { FollowedRun } from "./followed-run.ts";
import { endedNotice, haltReply, pauseReply, prefaced, styleFor } from "./run-replies.ts";
import { requireRunning, SELECTING, selectionIn } from "./selecting.ts";
import type { Workbench } from "./workbench.ts";

const LIST_BYTES = 45_000;

export const listTool = (bench: Workbench): McpTool => ({
  family: "test",
  name: "list",
  description: "List the project's tests: id, name and tags. It also reports playbooks that are invalid.",
  fields: SELECTING,
  readOnly: true,
  sessionless: true,
  async run(args, { connection: { policy }, parent }) {
    policy.require("host-read", "listing tests");
    const project = await parent.race(bench.project({ ...selectionIn(args), list: true }));
    const { tests, warnings = [] } = await parent.race(selectTests(project, new Loader(project, policy)));
    const [valid, errors] = [tests.filter(({ playbook }) => playbook), tests.flatMap((test) => test.errors)];
    const lines = [
      ...fit(
        valid.map((test) => listedLine(test)),
        LIST_BYTES,
      ),
      count(valid.length, "test"),
      ...warnings.map((warning) => `warning: ${warning}`),
      ...(errors.length > 0 ? ["", formatErrors(errors, project.cwd, NO_COLORS).trimEnd()] : []),
    ];
    return { text: lines.join("\n"), error: errors[0] };
  },
});

export const runTool = (bench: Workbench): McpTool => ({
  family: "test",
  name: "run",
  description: "Run tests, each in a fresh session, with the project's server and logins. Failures are explained.",
  fields: {
    ...SELECTING,
    last_failed: { type: "boolean" },
    pause_on_failure: {
      type: "boolean",
      description: "Keep the first failing test open as a session, for the browser_ tools and test_resume.",
    },
    trace: { type: "boolean", description: "Keep traces of passing tests too." },
    restart: { type: "boolean", description: "Restart the application's server first, after changing its code." },
  },
  sessionless: true,
  async run(args, call) {
    requireRunning(call.connection.policy);
    const pausing = args.pause_on_failure === true;
    const options = {
      ...selectionIn(args),
      lastFailed: args.last_failed === true,
      pauseOnFailure: pausing,
      ...(pausing && { workers: 1 }),
      ...(args.trace === true && { trace: true }),
    };
    return bench.inTurn(call.parent, async () => {
      const project = await bench.project(options);
      const ended = await bench.endRunFor(project);
      if (args.restart === true && bench.hasOwnServer) await bench.stopServers();
      const kept = bench.hasOwnServer && "The server was already running. If its code has changed, pass restart: true.";
      const run = (bench.run = new FollowedRun((reporter, stop) =>
        bench.withBed({ ...project, reporter: [...listOf(project.reporter), reporter] }, (bed) =>
          runSelected(bed, stop),
        ),
      ));
      const halt = await run.followedBy(call, () => run.halt());
      const crashes = "pause" in halt ? bench.crashes : [];
      return prefaced(await haltReply(halt, styleFor(project)), [endedNotice(ended), kept, ...crashes]);
    });
  },
});

export const resumeTool = (bench: Workbench): McpTool => ({
  family: "test",
  name: "resume",
  description: "Read a paused test's playbook again, and go on from the step that failed. The rest of its run follows.",
  fields: {},
  async run(_, call) {
    requireRunning(call.connection.policy);
    const { connection, parent, progress } = call;
    return bench.inTurn(parent, async () => {
      const [session, run] = [call.session ?? bench.run?.pausedIn, bench.run];
      if (session === undefined)
        throw new SnaprefError("usage", "no test is paused", { hint: "give test_run pause_on_failure: true" });
      const own = run?.pausedIn === session ? run : undefined;
      const resume = async (): Promise<ToolReply> => {
        const line = await connection.line(session, { parent, progress });
        const state: TestState = await line("resume", connection.caller);
        const style = styleFor({ cwd: connection.caller.cwd, output: state.output });
        if (state.paused) return prefaced(pauseReply(session, state, style), own ? bench.crashes : []);
        const verdict = resumedLines(state, style).join("\n");
        if (!own) return { text: verdict, error: state.attempt.steps.find(({ error }) => error)?.error };
        const halt = await own.halt(session);
        const next =
          "pause" in halt
            ? [`${verdict}\n\nThe run went on, up to ${titleOf(halt.pause.test)}.`, ...bench.crashes]
            : [];
        return prefaced(await haltReply(halt, style), next);
      };
      return own ? own.followedBy(call, resume) : resume();
    });
  },
});

export const traceTool = (bench: Workbench): McpTool => ({
  family: "test",
  name: "trace",
  description: "Show a step of the last run: the page's outline and text, the console, and requests with bodies.",
  fields: {
    test: { type: "string", description: "Its id or name. Default: the one that failed." },
    step: { type: "integer", minimum: 1, description: "Default: the one that failed." },
    before: { type: "boolean", description: "The page before the step, not after it." },
    attempt: { type: "integer", minimum: 1 },
    full: { type: "boolean", description: "Shorten nothing." },
  },
  readOnly: true,
  sessionless: true,
  async run({ full, ...choice }, { connection, parent }) {
    connection.policy.require("host-read", "reading a trace");
    return bench.inTurn(parent, async () => {
      const session = await bench.pausedSession();
      if (session !== undefined) {
        throw new SnaprefError("usage", `a test is paused in ${session}, and its run has no results yet`, {
          hint: "look at its page with the browser_ tools, or end it with browser_close and ask again",
        });
      }
      await bench.endRun();
      const { moment, root, pageError } = await traceMoment(await bench.project(), choice, parent);
      const text = momentText(moment, { root, colors: NO_COLORS, full: full === true, fullWith: "full: true" });
      return prefaced({ text }, [pageError && `The page could not be read. ${errorText(pageError.toData())}`]);
    });
  },
});
