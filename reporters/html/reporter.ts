import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { builtFile, writeWhole } from "../../base/index.ts";
import type { Report, Reporter } from "../events.ts";
import { OutputFolder } from "../output-folder.ts";
import { withOutputLock } from "../output-lock.ts";
import { readReport } from "../read-report.ts";
import { countsInWords } from "../results.ts";
import type { PageData } from "./page-data.ts";
import { embedPictures } from "./pictures.ts";
import { embedTraces } from "./traces.ts";

export const HTML_FILE = "report.html";
const SIGNATURE = '<meta name="generator" content="snapref">';

const allowed = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

function toHtml(report: Report, output: string): string {
  const { traces, markup } = embedTraces(report, output);
  const data: PageData = { report, traces, ...embedPictures(report, output) };
  const script = ["picker.js", "report.js"].map((name) => readFileSync(builtFile(name), "utf8")).join("");
  const style = readFileSync(builtFile("report-style.css"), "utf8");
  // Only our own script runs, it cannot turn text into markup, and nothing is fetched but files beside the report.
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)} 'strict-dynamic'`,
    // A replayed page has empty `<style>` elements.
    `style-src ${allowed(style)} ${allowed("")}`,
    "img-src data: 'self' file:",
    "font-src data:",
    "media-src 'self' file:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  const counts = countsInWords(report.counts).map(({ words }) => words);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${SIGNATURE}
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${counts.join(", ") || "No tests"} · snapref</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<p id="no-script" class="notice">${counts.join(", ")}. The rest of this report needs its script: if your CI server blocks that, download the file and open it.</p>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
${markup}<script>${script}</script>
</body>
</html>
`;
}

export function htmlReporter(output: OutputFolder): Reporter {
  const file = output.claim(HTML_FILE, SIGNATURE);
  return { onRunEnd: (report) => writeWhole(file, toHtml(report, output.path)) };
}

/** Adds report.html to the results of a run that has ended. The next run removes it with the rest. */
export function writeHtmlReport(folder: string): Promise<void> {
  return withOutputLock(folder, async () => {
    const report = await readReport(folder);
    await htmlReporter(OutputFolder.reopen(folder)).onRunEnd?.(report);
  });
}
