import { count, formatDuration } from "../../../base/index.ts";
import { countsInWords } from "../../results.ts";
import { warningFailure, warningsIn } from "../../warnings.ts";
import { report } from "./data.ts";
import { button, el, mark } from "./elements.ts";
import { errorView } from "./error.ts";
import { testList } from "./list.ts";

function themeButton(): HTMLElement {
  const { dataset } = document.documentElement;
  const isDark = (): boolean =>
    dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const toggle = button({ "aria-pressed": String(isDark()) }, "Dark", () => {
    dataset.theme = isDark() ? "light" : "dark";
    toggle.ariaPressed = String(isDark());
  });
  return toggle;
}

function header(): HTMLElement {
  const { runtime, shard } = report;
  const counts = countsInWords(report.counts);
  const warnings = warningsIn(report).length;
  const details = [
    new Date(report.started_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
    `${count(report.planned, "test")} in ${formatDuration(report.duration_ms)}`,
    warnings > 0 && count(warnings, "warning"),
    count(report.workers, "worker"),
    shard && `shard ${shard.index}/${shard.total}`,
    runtime && `${runtime.name} ${runtime.version}`,
    report.base_url,
  ];
  const shares = counts.map(({ kind }) => {
    const share = el("span", kind);
    share.style.flexGrow = String(report.counts[kind]);
    return share;
  });
  return el(
    "header",
    "",
    el("div", "bar", el("p", "brand", el("b", "", "snapref"), ` ${report.build_version}`), themeButton()),
    el("h1", "", mark(report.ok ? "passed" : "failed"), counts.map(({ words }) => words).join(", ") || "No tests"),
    el("p", "soft", details.filter(Boolean).join("  ·  ")),
    el("div", "shares", shares),
  );
}

const notices = [...(report.interrupted ? ["The run was interrupted."] : []), ...(report.notices ?? [])];
document.getElementById("no-script")?.replaceWith(
  header(),
  el(
    "main",
    "",
    notices.map((notice) => el("p", "notice", notice)),
    report.warnings.map((warning) => el("p", "notice flaky", `Warning: ${warning}`)),
    [...report.errors, ...warningFailure(report)].map((error) => el("div", "notice failed", errorView(error))),
    testList(),
  ),
);
