import { existsSync } from "node:fs";
import { shownPath, SnaprefError } from "../../../base/index.ts";
import type { Mock } from "../../../browser/index.ts";
import { readHar } from "../../har/read.ts";
import { HarRecorder } from "../../har/record.ts";
import { replayer } from "../../har/replay.ts";
import type { StepContext } from "../../step/context.ts";

/** How a mock with `har` treats its requests: it answers them from the file, or records the server's answers in it. */
export async function harMock(file: string, context: StepContext): Promise<Partial<Mock>> {
  const { settings, policy, session } = context;
  const source = shownPath(process.cwd(), file);
  if (settings.baselines === "update") {
    const [target, browser] = [policy.checkPath(file, "write"), await context.browser()];
    const recorder = session.hars.recorderFor(target, () => new HarRecorder(target, browser.options));
    context.note({ notices: [`recording ${source}, which is saved if the test passes: look at it, then commit it`] });
    const change: Mock["change"] = (answer, request) => {
      recorder.add(request, answer);
      return undefined;
    };
    return { pass: true, change };
  }
  if (!existsSync(file))
    throw new SnaprefError("usage", `there is no HAR file ${source}`, {
      hint: "record it with --update-baselines, and commit it",
    });
  const exchanges = readHar(file, settings.limits, (beside) => policy.checkPath(beside, "read"));
  return { source, replay: replayer(exchanges, { test: session.hars.testIn(file), baseUrl: settings.baseUrl }) };
}
