import { type ErrorData, SnaprefError } from "../../../base/index.ts";
import type { Policy } from "../../../dsl/index.ts";
import { fit, titleOf } from "../../../reporters/index.ts";
import { applyRepairs, type FixResult, fixTests, fixText } from "../../../runner/index.ts";
import { errorText } from "../replies.ts";
import type { McpTool } from "../tool.ts";
import { endedNotice, prefaced } from "./run-replies.ts";
import { requireRunning, SELECTING, selectionIn } from "./selecting.ts";
import type { Workbench } from "./workbench.ts";

const DETAIL_BYTES = 50_000;

/** A named target lies in the config, and a login's playbook may lie outside the root. */
function refusalOf({ changes }: FixResult, policy: Policy): ErrorData | undefined {
  try {
    for (const { file } of changes) policy.checkPath(file, "read");
    return undefined;
  } catch (thrown) {
    return { ...SnaprefError.from(thrown).toData(), hint: "the user can write these repairs with snapref fix --apply" };
  }
}

export const fixTool = (bench: Workbench): McpTool => ({
  family: "test",
  name: "fix",
  description:
    "Find new targets for the last run's failures, where a control was renamed or moved. It replays those tests, repeating their effects.",
  fields: { ...SELECTING, apply: { type: "boolean", description: "Write the repairs into the playbooks." } },
  sessionless: true,
  async run(args, call) {
    const [{ parent, progress }, { policy }] = [call, call.connection];
    requireRunning(policy);
    if (args.apply) policy.require("host-write", "writing repairs");
    return bench.inTurn(parent, async () => {
      const project = await bench.project(selectionIn(args));
      const ended = await bench.endRunFor(project);
      const found = await bench.withBed(project, (bed) =>
        fixTests(bed, { onReplay: (test) => progress.tell(`replaying: ${titleOf(test)}`) }, parent),
      );
      const refusal = refusalOf(found, policy);
      const result = refusal ? { ...found, diff: "" } : args.apply ? applyRepairs(found) : found;
      const lines = fixText(result, { applyWith: refusal ? "the user" : "apply: true" })
        .trimEnd()
        .split("\n");
      // The last line says what was written.
      const text = [...fit(lines.slice(0, -1), DETAIL_BYTES), ...lines.slice(-1)].join("\n");
      const [remaining] = result.remaining;
      const failure =
        result.errors[0] ?? (remaining && (remaining.error ?? { class: "usage", message: remaining.why }));
      const error = args.apply && refusal ? refusal : failure;
      return prefaced({ text, error }, [refusal && errorText(refusal), endedNotice(ended)]);
    });
  },
});
