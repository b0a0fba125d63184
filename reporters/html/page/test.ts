import { count, formatDuration } from "../../../base/index.ts";
import type { TestResult } from "../../events.ts";
import { titleOf, verdictOf } from "../../results.ts";
import { warningsOfTest } from "../../warnings.ts";
import { attemptView } from "./attempt.ts";
import { button, disclosure, el, facts, mark, type Child } from "./elements.ts";
import { errorView, warningView } from "./error.ts";

function commandView(command: string): HTMLElement {
  const code = el("code", "", command);
  async function copyCommand(): Promise<void> {
    try {
      await navigator.clipboard.writeText(command);
      copy.textContent = "Copied";
    } catch {
      // A page served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(code);
    }
  }
  const copy = button("", "Copy", () => void copyCommand());
  return el("div", "command", code, copy);
}

function testDetails(test: TestResult, showSteps: boolean): Child[] {
  const { attempts, quarantine } = test;
  const views = attempts.map((attempt, index) =>
    attemptView(attempt, { number: attempts.length > 1 ? index + 1 : undefined, showSteps }),
  );
  return [
    facts({
      About: test.description,
      Skipped: test.skip,
      Warnings: test.playbook_warnings?.map(warningView),
      Quarantine: quarantine && `Until ${quarantine.until}: ${quarantine.reason}`,
      Note: test.truncated && "Long texts and lists are cut here. The receipt has them whole.",
    }),
    ...(test.errors ?? []).map(errorView),
    views.length > 0 && el("div", "attempts", views),
    commandView(test.rerun),
  ];
}

export function testView(test: TestResult, options: { open: boolean; showSteps: boolean }): HTMLElement {
  const verdict = verdictOf(test);
  const warnings = warningsOfTest(test).length;
  const summary = [
    mark(verdict),
    el("span", "title", el("b", "", titleOf(test)), " ", el("span", "path", test.file)),
    verdict !== "passed" && verdict !== "failed" && el("span", `tag ${verdict}`, verdict),
    warnings > 0 && el("span", "tag flaky", count(warnings, "warning")),
    ...test.tags.map((tag) => el("span", "tag own", `@${tag}`)),
    el("span", "time", test.attempts.length > 0 && formatDuration(test.duration_ms)),
  ];
  return el(
    "li",
    "",
    disclosure("test", summary, () => testDetails(test, options.showSteps), options.open),
  );
}
