// Style sheets as the browser holds them now, with the rules that scripts have put in.
import type { PartId, SheetPart } from "../../trace/parts.ts";
import type { PartList } from "./part-list.ts";

const RULES_IN_A_RUN = 50;
/** A shorthand with a variable, of which a later declaration overrides a part, is written out with empty values. */
const EMPTY_VALUE = /[{;] [a-z][a-z-]*: (?: !important)?;/;

interface Run {
  rules: CSSRule[];
  list: PartList;
  id: PartId;
  isLossy: boolean;
}

const runsOf = new WeakMap<CSSStyleSheet, Run[]>();

function rulesOf(sheet: CSSStyleSheet): CSSRuleList | undefined {
  try {
    return sheet.cssRules;
  } catch {
    return undefined;
  }
}

/** Nothing tells of a change inside a rule, and writing rules out is slow. So in a long sheet only new rules are seen. */
function readRuns(sheet: CSSStyleSheet, all: CSSRuleList, list: PartList): Run[] {
  const { length } = all;
  const known = list.isThorough || length <= RULES_IN_A_RUN ? [] : (runsOf.get(sheet) ?? []);
  const runs: Run[] = [];
  for (let start = 0; start < length; start += RULES_IN_A_RUN) {
    const rules: CSSRule[] = [];
    for (let at = start; at < Math.min(length, start + RULES_IN_A_RUN); at++) rules.push(all[at] as CSSRule);
    const old = known[runs.length];
    if (old?.list === list && old.rules.length === rules.length && old.rules.every((rule, at) => rule === rules[at])) {
      runs.push(old);
      continue;
    }
    const text = rules.map((rule) => rule.cssText).join("\n");
    runs.push({ rules, list, id: list.text(text), isLossy: EMPTY_VALUE.test(text) });
  }
  runsOf.set(sheet, runs);
  return runs;
}

function readSheet(sheet: CSSStyleSheet, list: PartList): SheetPart {
  const { href, ownerNode } = sheet;
  const part: SheetPart = { url: href ?? document.baseURI, media: sheet.media.mediaText || undefined };
  if (!href) part.inline = true;
  const rules = rulesOf(sheet);
  if (!rules) return part;
  const runs = readRuns(sheet, rules, list);
  part.rules = runs.map(({ id }) => id);
  if (!runs.some(({ isLossy }) => isLossy)) return part;
  const source = href ? undefined : ownerNode?.textContent;
  return { ...part, lossy: true, source: source ? list.text(source) : undefined };
}

const isAlternative = ({ ownerNode }: CSSStyleSheet): boolean =>
  ownerNode instanceof HTMLLinkElement && ownerNode.relList.contains("alternate");

export function readSheets(root: Document | ShadowRoot, list: PartList): SheetPart[] {
  return [...root.styleSheets, ...root.adoptedStyleSheets]
    .filter((sheet) => !sheet.disabled && !isAlternative(sheet))
    .map((sheet) => readSheet(sheet, list));
}
