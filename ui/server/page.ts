// The page itself: an empty document, its script and its style.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { builtFile } from "../../base/index.ts";

const HTML = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>snapref</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="ui-style.css">
</head>
<body><script src="ui.js"></script></body>
</html>
`;

/** Only our own script runs, it cannot turn text into markup, and nothing is fetched from elsewhere. */
export const PAGE_POLICY: string = [
  "default-src 'none'",
  "script-src 'self'",
  // A replayed page has empty `<style>` elements.
  `style-src 'self' 'sha256-${createHash("sha256").digest("base64")}'`,
  "img-src data: blob: 'self'",
  "font-src data:",
  "media-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

const built = (...names: string[]): string => names.map((name) => readFileSync(builtFile(name), "utf8")).join("");

/** By the name that follows the token. */
export function pageFile(name: string): { type: string; text: string } | undefined {
  if (name === "") return { type: "text/html", text: HTML };
  if (name === "ui.js") return { type: "text/javascript", text: built("picker.js", "ui.js") };
  return name === "ui-style.css" ? { type: "text/css", text: built(name) } : undefined;
}
