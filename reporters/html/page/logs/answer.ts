import { collapseSpace, cut } from "../../../../base/index.ts";

const READ_AT_MOST = 4000;
const LONGEST = 200;
/** The start of a page may end anywhere, also inside a tag. */
const MARKUP = /<(script|style)\b.*?(?:<\/\1>|$)|<[^>]*(?:>|$)/gis;

/** The start of an answer on one line. Of an HTML page it is the words, since every page's markup begins alike. */
export function answerInBrief(answer: string): string {
  const start = answer.slice(0, READ_AT_MOST);
  const words = /^\s*<(!doctype html|html)/i.test(start) ? collapseSpace(start.replace(MARKUP, " ")) : "";
  return cut(words || collapseSpace(start), LONGEST);
}
