// The tool that turns what a session did into a file of the suite.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { count, isInside, quote, shownPath, SnaprefError, writeWhole } from "../../../base/index.ts";
import { type Exported, exportSession } from "../../../sessions/index.ts";
import { errorText, LONGEST_EXPORT } from "../replies.ts";
import type { McpTool, ToolCall } from "../tool.ts";
import { toolCall } from "./run-replies.ts";
import { TEXTS } from "./selecting.ts";
import type { Workbench } from "./workbench.ts";

interface SaveArguments {
  path: string;
  name?: string;
  tags?: string[];
  from?: number;
  to?: number;
  leave_out?: number[];
  verify?: boolean;
}

/** `pay-an_invoice.yaml` is "Pay an invoice". */
function nameFrom(file: string): string {
  return path
    .parse(file)
    .name.replace(/[-_]+/g, " ")
    .trim()
    .replace(/^./u, (first) => first.toUpperCase());
}

async function remarks(file: string, { env }: Exported, bench: Workbench, { connection }: ToolCall): Promise<string[]> {
  const { cwd, grants } = connection.caller;
  const { paths } = await bench.project();
  const isFound = paths.some((place) => isInside(place, file) && !/(^|\/)_/.test(shownPath(place, file)));
  const mayBeFound = isFound || paths.some((place) => /[*?{[]/.test(place));
  const unread = env.filter((name) => grants.env[name] === undefined);
  return [
    ...(mayBeFound
      ? []
      : [`It is not among the suite's tests, which are in ${paths.map((place) => shownPath(cwd, place)).join(", ")}.`]),
    ...(unread.length > 0
      ? [
          `To run it here, the user must set ${unread.join(", ")} for this server, and add --allow-env ${unread.join(",")}.`,
        ]
      : []),
  ];
}

export function saveTool(bench: Workbench): McpTool {
  /** By the path that was asked for. Such a file may be saved again, for as long as nobody else has changed it. */
  const saved = new Map<string, { real: string; text: string }>();

  function placeToWrite(file: string, { connection: { policy } }: ToolCall): string {
    const own = saved.get(file);
    if (own && existsSync(own.real) && readFileSync(own.real, "utf8") === own.text) return own.real;
    return policy.checkPath(file, "write");
  }

  return {
    family: "test",
    name: "save",
    description:
      "Write what the session did as a new test. To trim it, take the steps' numbers from browser_export with numbered: true.",
    fields: {
      path: { type: "string", description: "Such as playbooks/pay.yaml." },
      name: { type: "string", description: "What the test proves." },
      tags: TEXTS,
      from: { type: "integer", minimum: 1 },
      to: { type: "integer", minimum: 1 },
      leave_out: { type: "array", items: { type: "integer", minimum: 1 } },
      verify: {
        type: "boolean",
        description: "Replay it first, repeating its effects, and save it only if it passes.",
      },
    },
    required: ["path"],
    async run(args, call) {
      const {
        path: given,
        name = nameFrom(given),
        leave_out: leaveOut,
        verify,
        ...options
      } = args as unknown as SaveArguments;
      const { caller, policy } = call.connection;
      const file = path.resolve(caller.cwd, given);
      if (!/\.ya?ml$/i.test(file))
        throw new SnaprefError("usage", `the path ${quote(given)} does not end in .yaml`, {
          hint: "a saved test is a YAML playbook",
        });
      placeToWrite(file, call);
      if (verify) policy.require("drive", "verifying an export");
      const verifier = verify ? caller : undefined;
      const exported = await exportSession(await call.line(), { ...options, name, leaveOut, file, verifier });
      const { playbook, steps, failure } = exported;
      if (failure) {
        const error = failure.toData();
        return { text: `${errorText(error)}\nNothing was saved.\n\n${playbook}`, error, longest: LONGEST_EXPORT };
      }
      const said = await remarks(file, exported, bench, call);
      // The replay took time, in which the file may have been made.
      const real = placeToWrite(file, call);
      writeWhole(real, playbook);
      saved.set(file, { real, text: playbook });
      const shown = shownPath(caller.cwd, file);
      const next = `Run it with ${toolCall("test_run", { paths: [shown] })}`;
      const head = `Saved ${shown}: ${count(steps, "step")}${verify ? ", verified" : ""}. ${next}`;
      return { text: [head, ...said, "", playbook].join("\n"), longest: LONGEST_EXPORT };
    },
  };
}
