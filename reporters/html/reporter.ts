import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { builtFile, writeWhole } from "../../base/index.ts";
import type { Reporter } from "../events.ts";
import type { OutputFolder } from "../output-folder.ts";
import { countsInWords } from "../results.ts";
import type { PageData } from "./page-data.ts";
import { embedPictures } from "./pictures.ts";

const SIGNATURE = '<meta name="generator" content="snapref">';

const allowed = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

function toHtml(data: PageData): string {
  const script = readFileSync(builtFile("report.js"), "utf8");
  const style = readFileSync(builtFile("report-style.css"), "utf8");
  // Only our own script runs, it cannot turn text into markup, and nothing is fetched but pictures beside the file.
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)}`,
    `style-src ${allowed(style)}`,
    "img-src data: 'self' file:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  const counts = countsInWords(data.report.counts).map(({ words }) => words);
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
<script>${script}</script>
</body>
</html>
`;
}

export function htmlReporter(output: OutputFolder): Reporter {
  const file = output.claim("report.html", SIGNATURE);
  return { onRunEnd: (report) => writeWhole(file, toHtml({ report, ...embedPictures(report, output.path) })) };
}
