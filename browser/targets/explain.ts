// Why a target did not give one element, in words that let the reader fix it from the log.
import {
  collapseSpace,
  count,
  type Deadline,
  type ErrorClass,
  quote,
  SnaprefError,
  unlikeness,
  withoutIcons,
} from "../../base/index.ts";
import type { BrowserContext } from "../model/context.ts";
import { describeDetails, describeQuery } from "./describe-query.ts";
import { isNotReady, type Description } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { type Query, STATE_KEYS } from "./query.ts";
import type { ElementHandle } from "../model/world.ts";
import { askAllFrames } from "./frames.ts";
import { locate } from "./locate.ts";
import { staleRef } from "./refs.ts";

const MOST_LISTED = 8;
const MOST_NEAREST = 5;

const readable = (text: string): string => collapseSpace(withoutIcons(text));

function line(
  context: BrowserContext,
  { role, name, text, markup, row, visible, ariaHidden }: Description,
  ref?: string,
): string {
  const said = readable(name) || readable(text);
  return [
    role === "generic" ? context.show(markup) : role,
    said && quote(context.show(said, 80)),
    ref && `[${ref}]`,
    role !== "generic" && markup.includes("=") && context.show(markup),
    row && readable(row.shown) !== said && `in ${quote(context.show(readable(row.shown)))}`,
    !visible ? "(hidden)" : ariaHidden && "(aria-hidden, so it has no role)",
  ]
    .filter(Boolean)
    .join(" ");
}

/** One line for each of the first few elements. */
export async function listElements({ context }: Page, elements: ElementHandle[], withRefs = false): Promise<string[]> {
  const lines: string[] = [];
  for (const element of elements.slice(0, MOST_LISTED)) {
    const description = await element.world.call("describe", element.node);
    const found = withRefs ? await context.refs.found(element) : undefined;
    if (!isNotReady(description) && !isNotReady(found)) lines.push(line(context, description, found?.ref));
  }
  return elements.length > MOST_LISTED ? [...lines, `… ${elements.length - MOST_LISTED} more`] : lines;
}

/** Names the dialog that lies in front of the element, or with no element in front of the page. */
export async function dialogHint(page: Page, element?: ElementHandle): Promise<string | undefined> {
  let name = await (element
    ? element.world.call("dialogInFront", element.node)
    : page.main.call("dialogInFront", null));
  for (let frame = element?.world.frame; frame?.parent && name === null; frame = frame.parent) {
    const owner = await frame.parent.call("frameElement", frame.id);
    if (!isNotReady(owner)) name = await frame.parent.call("dialogInFront", owner.node);
  }
  if (typeof name !== "string") return undefined;
  return `the dialog ${quote(page.context.show(readable(name), 80))} is open in front${element ? " of it" : ""}: it is a part of the page, so use its own controls`;
}

export async function ambiguous(
  page: Page,
  query: Query,
  elements: ElementHandle[],
  errorClass: ErrorClass,
  withRefs = false,
): Promise<SnaprefError> {
  return new SnaprefError(
    errorClass,
    `${describeQuery(query)} matches ${count(elements.length, "element")}, and the step needs one`,
    {
      candidates: await listElements(page, elements, withRefs),
      hint: query.near
        ? `they are equally close to ${describeQuery(query.near)}, or that matches several elements itself; narrow one of the two with \`within\` or \`nth\``
        : `${withRefs ? "use one of these refs, or " : ""}narrow it with \`within\`, \`has_text\` or \`nth\``,
    },
  );
}

async function nearest(page: Page, query: Query, deadline: Deadline): Promise<string[]> {
  const asked =
    query.name ?? query.text ?? query.label ?? query.placeholder ?? query.testid ?? query.hasText ?? query.css;
  const wanted = (typeof asked === "object" ? asked.source : (asked ?? "")).toLowerCase();
  const answers = await askAllFrames(page, deadline, (world) => world.call("lookalikes", query));
  const scored = answers
    .flatMap((answer) => (Array.isArray(answer) ? answer : []))
    .map((candidate) => {
      const text = candidate.text.toLowerCase();
      const holds = text.length > 1 && wanted.length > 1 && (text.includes(wanted) || wanted.includes(text));
      const score = Math.min(unlikeness(wanted, text), holds ? 0.3 : 1);
      const sameRole = candidate.role === query.role;
      return {
        candidate,
        score: score + (query.role && !sameRole ? 0.1 : 0),
        related: sameRole || score <= (query.role || query.css ? 0.5 : 0.9),
      };
    })
    .filter(({ related }) => related)
    .sort((a, b) => a.score - b.score);
  const kind = (["testid", "placeholder", "label", "text"] as const).find((key) => query[key] !== undefined);
  const lines = scored.map(({ candidate }) =>
    kind
      ? `${kind} ${quote(page.context.show(candidate.text, 80))}`
      : line(page.context, { ...candidate, text: query.css ? "" : candidate.text }),
  );
  return [...new Set(lines)].slice(0, MOST_NEAREST);
}

const CONDITIONS = ["details", "level", ...STATE_KEYS, "hasText", "hasNotText", "has"] as const;
type Condition = (typeof CONDITIONS)[number];

function whyRuledOut(query: Query, key: Condition): string {
  if (key === "details") return `\`${describeDetails(query.details ?? {}).join(" ")}\` rules out these`;
  if (key === "hasText") return "these have other text";
  if (key === "hasNotText") return "`has_not_text` rules out these, which have that text";
  if (key === "has") return `\`has\` rules out these, which have no ${describeQuery(query.has ?? {})} inside them`;
  return `\`${key}: ${query[key]}\` rules out these`;
}

/** Takes conditions away until something matches. Gives the last one taken, and the elements that it rules out. */
async function fatalCondition(
  query: Query,
  matches: (relaxed: Query) => Promise<ElementHandle[]>,
): Promise<{ key: Condition; before: ElementHandle[] } | undefined> {
  const given = CONDITIONS.filter((key) => query[key] !== undefined);
  let fatal: Condition | undefined;
  let relaxed: Query = { ...query, near: undefined, nth: undefined };
  for (;;) {
    const before = await matches(relaxed);
    if (before.length > 0) return fatal && { key: fatal, before };
    fatal = given.pop();
    if (!fatal) return undefined;
    relaxed = { ...relaxed, [fatal]: undefined };
  }
}

/** Finds the part of the target that matched nothing, and what comes closest to it. */
export async function missing(
  page: Page,
  query: Query,
  deadline: Deadline,
  errorClass: ErrorClass,
): Promise<SnaprefError> {
  const target = describeQuery(query);
  const matches = async (relaxed: Query): Promise<ElementHandle[]> => (await locate(page, relaxed, deadline)).elements;
  const error = async (message: string, elements: ElementHandle[], hint?: string): Promise<SnaprefError> =>
    new SnaprefError(errorClass, message, { candidates: await listElements(page, elements), hint });

  if (page.main.unreachable) {
    const failure = page.main.request?.failure;
    const why = `${page.context.showUrl(page.url)} did not load${failure ? `: ${failure}` : ""}`;
    return new SnaprefError(errorClass, `nothing matches ${target}, because ${why}`);
  }
  if (query.within && (await matches(query.within)).length === 0)
    return missing(page, query.within, deadline, errorClass);
  const lostAnchor = query.near && (await locate(page, query, deadline)).lostAnchor;
  if (lostAnchor) {
    const { message, details } = await missing(page, lostAnchor, deadline, errorClass);
    return new SnaprefError(errorClass, `\`near\` has nothing to measure from: ${message}`, details);
  }
  const hidden = query.includeHidden ? [] : await matches({ ...query, nth: undefined, includeHidden: true });
  if (query.ref !== undefined && hidden.length === 0)
    return staleRef(query.ref, "its element was removed from the page");
  const unnumbered = query.nth === undefined ? [] : await matches({ ...query, nth: undefined });
  if (unnumbered.length > 0)
    return error(
      `nothing matches ${target}: there ${unnumbered.length === 1 ? "is" : "are"} only ${unnumbered.length}`,
      unnumbered,
      "`nth` counts from 0",
    );
  const fatal = CONDITIONS.some((key) => query[key] !== undefined) ? await fatalCondition(query, matches) : undefined;
  // With `has`, what is hidden may be the part inside.
  if (hidden.length > 0 && fatal?.key !== "has")
    return error(`${target} is in the page, but not visible`, hidden, await dialogHint(page, hidden[0]));
  const elsewhere = query.within ? await matches({ ...query, within: undefined, nth: undefined }) : [];
  if (elsewhere.length > 0 && (!fatal || fatal.key === "hasText"))
    return error(`nothing matches ${target}; these are outside its \`within\``, elsewhere);
  if (fatal) return error(`nothing matches ${target}; ${whyRuledOut(query, fatal.key)}`, fatal.before);
  const candidates = await nearest(page, query, deadline);
  const busy = page.frames.all().find((frame) => frame.busy);
  return new SnaprefError(errorClass, `nothing matches ${target}${candidates.length > 0 ? "; the nearest are" : ""}`, {
    candidates,
    hint: busy
      ? `the frame ${page.context.showUrl(busy.url)} does not answer, and was not searched`
      : await dialogHint(page),
  });
}
