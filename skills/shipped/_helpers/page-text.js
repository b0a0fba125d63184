// Shared by the shipped skills, whose extract.js is appended to this file.

const oneLine = (text) =>
  String(text ?? "")
    .replace(/\s+/g, " ")
    .trim();

/** Keeps line breaks, with at most one empty line in a row. */
const tidyLines = (text) =>
  text
    .split("\n")
    .map(oneLine)
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();

const metaContent = (...names) =>
  oneLine(
    names
      .map((name) => document.querySelector(`meta[name="${name}" i], meta[property="${name}" i]`)?.content)
      .find(Boolean),
  );

/** An absolute http(s) URL, or "". */
function webUrl(written) {
  if (typeof written !== "string" || !written || !URL.canParse(written, document.baseURI)) return "";
  const url = new URL(written, document.baseURI);
  return /^https?:$/.test(url.protocol) ? url.href : "";
}

const mainText = () => tidyLines((document.querySelector("main, [role=main]") ?? document.body)?.innerText ?? "");

/** The page's JSON-LD blocks. Publishers leave raw line breaks in strings, and wrap blocks in comments. */
const linkedData = () =>
  [...document.querySelectorAll('script[type^="application/ld+json" i]')].flatMap(({ textContent }) => {
    try {
      return JSON.parse(
        /[[{].*[\]}]/s.exec(textContent.replace(/<!\[CDATA\[|\]\]>/g, ""))[0].replace(/[\n\r\t]/g, " "),
      );
    } catch {
      return [];
    }
  });
