import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { count, formatDuration } from "../../../../base/index.ts";
import type { Report } from "../../../events.ts";
import { countsInWords, runtimesInWords } from "../../../results.ts";
import { warningFailure, warningsIn } from "../../../warnings.ts";
import { Mark } from "../parts/badges.tsx";
import { ErrorView } from "../parts/error.tsx";
import { ThemeButton } from "../parts/theme.tsx";

function detailsOf(report: Report): string[] {
  const { shard } = report;
  const warnings = warningsIn(report).length;
  return [
    new Date(report.started_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
    `${count(report.planned, "test")} in ${formatDuration(report.duration_ms)}`,
    warnings > 0 && count(warnings, "warning"),
    `${report.workers_adapt ? "up to " : ""}${count(report.workers, "worker")}`,
    shard && `shard ${shard.index}/${shard.total}`,
    runtimesInWords(report),
    report.base_url,
  ].filter((detail) => typeof detail === "string");
}

export function Summary({ report }: { report: Report }): VNode {
  const counts = countsInWords(report.counts);
  const details = useMemo(() => detailsOf(report), [report]);
  return (
    <header class="summary">
      <div class="bar">
        <p class="brand grows">
          <b>snapref</b> {report.build_version}
        </p>
        <ThemeButton />
      </div>
      <h1>
        <Mark kind={report.ok ? "passed" : "failed"} />
        {counts.map(({ words }) => words).join(", ") || "No tests"}
      </h1>
      <p class="soft run-details">
        {details.map((detail) => (
          <span>{detail}</span>
        ))}
      </p>
      <div class="shares">
        {counts.map(({ kind }) => (
          <span class={kind} style={{ flexGrow: report.counts[kind] }} />
        ))}
      </div>
    </header>
  );
}

/** What concerns the run as a whole. */
export function RunNotices({ report }: { report: Report }): VNode {
  const errors = useMemo(() => [...report.errors, ...warningFailure(report)], [report]);
  return (
    <>
      {report.interrupted && <p class="notice">The run was interrupted.</p>}
      {report.notices?.map((notice) => (
        <p class="notice">{notice}</p>
      ))}
      {report.warnings.map((warning) => (
        <p class="notice flaky">Warning: {warning}</p>
      ))}
      {errors.map((error) => (
        <div class="notice failed">
          <ErrorView error={error} />
        </div>
      ))}
    </>
  );
}
