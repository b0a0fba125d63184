import { createHash } from "node:crypto";
import { type Deadline, poll, REDACTED, SnaprefError, Unmet, withoutUnset } from "../../base/index.ts";
import { documentOrigin } from "../driver/network.ts";
import { LONGEST_SHOWN_URL } from "../evidence/evidence.ts";
import type { Rect } from "../model/page-api.ts";
import type { ListedElement, Listing } from "./listing-api.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import { missing } from "../targets/explain.ts";
import type { Found } from "../targets/frames.ts";
import { handleOf, type Listed, listPage, LONGEST_TEXT } from "../targets/listed.ts";
import { locate } from "../targets/locate.ts";
import type { Query } from "../targets/query.ts";
import { waitUntilVisible } from "../targets/visibility.ts";
import { snapshotText, withinLimits } from "./text-form.ts";

const DEFAULT_MAX = 200;
const EMPTY_PATIENCE_MS = 750;
const EMPTY_PAUSE_MS = 50;

export interface SnapshotOptions {
  max?: number;
  roles?: string[];
  filter?: string;
  within?: Query;
  includeHidden?: boolean;
  includeRect?: boolean;
  includeText?: boolean;
  waitFor?: Query;
  settleMs?: number;
  /** Only the text form is wanted, which needs no CSS selectors. */
  textOnly?: boolean;
}

export interface SnapshotElement {
  ref: string;
  role: string;
  tag: string;
  name: string;
  selector: string;
  visible: boolean;
  fingerprint: string;
  context?: { kind: "shadow" | "frame"; selector: string }[];
  type?: string;
  value?: string;
  value_redacted?: boolean;
  placeholder?: string;
  href?: string;
  test_id?: string;
  disabled?: boolean;
  checked?: boolean;
  /** These four are there only when true. */
  expanded?: boolean;
  selected?: boolean;
  pressed?: boolean;
  invalid?: boolean;
  /** These two are there only for an element with no name. */
  id?: string;
  title?: string;
  rect?: Rect;
}

export interface Snapshot {
  url: string;
  title: string;
  revision: string;
  matched: number;
  returned: number;
  truncated: boolean;
  /** The matched elements, by role. */
  counts: Record<string, number>;
  elements: SnapshotElement[];
  /** With `include_text`: the page's headings, messages, text and table cells, in order. */
  texts?: { role: string; text: string }[];
  shadow_roots: number;
  frames: number;
  cross_origin_frames: number;
  attempts: number;
  ready_by: "immediate" | "non_empty" | "stable" | "deadline";
  readiness_wait_ms: number;
  duration_ms: number;
}

type ElementItem = Listed & Found<ListedElement>;

interface Reading {
  items: Listed[];
  elements: ElementItem[];
  /** The top document first. */
  documents: Listing[];
}

const isElement = (found: Listed): found is ElementItem => found.item.kind === "element";

async function read(page: Page, options: SnapshotOptions, deadline: Deadline): Promise<Reading | Unmet> {
  const { within } = options;
  const scopes = within && (await locate(page, within, deadline)).elements;
  if (within && scopes?.length === 0) return new Unmet(() => missing(page, within, deadline, "selector"));
  const request = {
    hidden: options.includeHidden === true,
    rects: options.includeRect === true,
    selectors: options.textOnly !== true,
    text: options.includeText === true,
  };
  const { items, documents } = await listPage(page, request, scopes, deadline);
  if (documents.length === 0)
    return new Unmet(() => new SnaprefError("timeout", "the page kept changing while it was read"));
  return { items, elements: items.filter(isElement), documents };
}

const signatureOf = ({ elements }: Reading): string =>
  elements.map(({ item }) => `${item.node} ${item.role} ${item.name}`).join("\n");

/** Reads until the page has something to show, or with `settleMs` until two readings that far apart agree. */
async function readWhenReady(
  page: Page,
  options: SnapshotOptions,
  deadline: Deadline,
): Promise<Reading & Pick<Snapshot, "attempts" | "ready_by" | "readiness_wait_ms">> {
  const began = performance.now();
  if (options.waitFor) await waitUntilVisible(page, options.waitFor, deadline, "timeout");
  const { settleMs } = options;
  const emptyUntil = performance.now() + Math.min(EMPTY_PATIENCE_MS, deadline.remainingMs / 2);
  let previous: string | undefined;
  let pauseMs = EMPTY_PAUSE_MS;
  const pace = { pausesMs: [Infinity], pause: () => deadline.sleep(pauseMs) };
  const notYet = new Unmet(() => new SnaprefError("timeout", "the page kept changing while it was read"));
  return poll(deadline, "the page to be read", pace, async (tries) => {
    const readiness_wait_ms = Math.round(performance.now() - began);
    const reading = await retry(page, deadline, "the page to be read", () => read(page, options, deadline));
    const done = (ready_by: Snapshot["ready_by"]): Awaited<ReturnType<typeof readWhenReady>> => ({
      ...reading,
      attempts: tries + 1,
      ready_by,
      readiness_wait_ms,
    });
    pauseMs = EMPTY_PAUSE_MS;
    const isEmpty = (options.includeText ? reading.items : reading.elements).length === 0;
    if (isEmpty && performance.now() < emptyUntil) return notYet;
    if (!settleMs) return done(isEmpty ? "deadline" : tries === 0 ? "immediate" : "non_empty");
    if (signatureOf(reading) === previous) return done("stable");
    if (deadline.remainingMs < settleMs + 500) return done("deadline");
    previous = signatureOf(reading);
    pauseMs = settleMs;
    return notYet;
  });
}

function matcher({ roles, filter }: SnapshotOptions): (found: Listed) => boolean {
  const wanted = roles?.length ? new Set(roles.flatMap((list) => list.toLowerCase().split(/[\s,]+/))) : undefined;
  const part = filter?.toLowerCase();
  const textsOf = ({ item }: Listed): (string | undefined)[] => {
    const { name, facts } = item.line;
    const own = item.kind === "element" ? [item.name, item.value, item.testId] : [];
    return [name, ...own, ...(name ? [] : [facts.id, facts.title])];
  };
  return (found) =>
    found.item.inScope &&
    (!wanted || wanted.has(found.line.role)) &&
    (!part || textsOf(found).some((text) => text?.toLowerCase().includes(part)));
}

const fingerprintOf = (parts: string[]): string =>
  createHash("sha256").update(parts.join("\n")).digest("hex").slice(0, 12);

function present(page: Page, found: ElementItem): SnapshotElement {
  const { context } = page;
  const { item, path, line } = found;
  const { expanded, selected, pressed, invalid, id, title } = line.facts;
  const show = (text: string | undefined): string | undefined => text && context.show(text, LONGEST_TEXT);
  const hidden = line.facts.value === REDACTED;
  const around = [
    ...path.map(({ selector = "" }) => ({ kind: "frame" as const, selector })),
    ...(item.hosts ?? []).map((selector) => ({ kind: "shadow" as const, selector })),
  ];
  const optional = {
    context: around.length > 0 ? around : undefined,
    type: item.type,
    value: hidden ? undefined : show(item.value),
    value_redacted: hidden || undefined,
    placeholder: show(item.placeholder),
    href: item.href && context.showUrl(item.href),
    test_id: show(item.testId),
    disabled: item.disabled,
    checked: item.checked,
    expanded,
    selected,
    pressed,
    invalid,
    ...(line.name === "" && { id, title }),
    rect: item.rect,
  };
  return {
    ref: context.refs.shown(handleOf(found), item),
    role: item.role,
    tag: item.tag,
    name: line.name,
    selector: (item.selector ?? "").toWellFormed(),
    visible: item.visible,
    // The text form asks for no selectors, and shows no fingerprint.
    fingerprint:
      item.selector === undefined ? "" : fingerprintOf([item.role, item.tag, show(item.name) ?? "", item.selector]),
    ...withoutUnset(optional),
  };
}

/** The paths of the texts that were cut. A cut text ends with a note, and so is longer than any whole one. */
export function shortenedTexts({ url, title, elements }: Snapshot): string[] {
  const isCut = ([key, text]: [string, unknown]): boolean =>
    typeof text === "string" &&
    key !== "selector" &&
    text.length > (["url", "href"].includes(key) ? LONGEST_SHOWN_URL : LONGEST_TEXT);
  const pathsIn = (part: object, prefix: string): string[] =>
    Object.entries(part)
      .filter(isCut)
      .map(([key]) => prefix + key);
  return [
    ...pathsIn({ url, title }, ""),
    ...elements.flatMap((element, index) => pathsIn(element, `elements.${index}.`)),
  ];
}

/** Lists what a person can operate, and mints its refs. With `textOnly`, `text` has the same view as lines. */
export async function takeSnapshot(
  page: Page,
  options: SnapshotOptions,
  deadline: Deadline,
): Promise<{ snapshot: Snapshot; text: string | undefined; isTextCut: boolean }> {
  const began = performance.now();
  const { context } = page;
  const { items, elements, documents, ...readiness } = await readWhenReady(page, options, deadline);
  context.refs.beginSnapshot(
    elements.filter(({ item }) => item.visible).map((found) => ({ element: handleOf(found), identity: found.item })),
  );
  const matches = matcher(options);
  const matched = elements.filter(matches);
  const shown = new Map(
    matched.slice(0, options.max || DEFAULT_MAX).map((found) => [found as Listed, present(page, found)]),
  );
  const counts: Record<string, number> = {};
  for (const { item } of matched) counts[item.role] = (counts[item.role] ?? 0) + 1;
  const [top, ...frames] = documents as [Listing, ...Listing[]];
  const snapshot: Snapshot = {
    url: context.showUrl(page.main.unreachable ? page.url : top.url),
    title: context.show(top.title, LONGEST_TEXT),
    revision: context.refs.revision,
    matched: matched.length,
    returned: shown.size,
    truncated: matched.length > shown.size,
    counts,
    elements: [...shown.values()],
    shadow_roots: documents.reduce((sum, { shadowRoots }) => sum + shadowRoots, 0),
    frames: frames.length,
    cross_origin_frames: frames.filter(
      ({ url }) => !url.startsWith("about:") && documentOrigin(url) !== documentOrigin(top.url),
    ).length,
    ...readiness,
    duration_ms: Math.round(performance.now() - began),
  };
  const last = snapshot.truncated ? items.findLastIndex((found) => shown.has(found)) : items.length;
  const isInView = (found: Listed): boolean =>
    found.item.kind === "landmark" ? found.item.inScope : found.item.kind === "text" && matches(found);
  const { kept, isCut } = withinLimits(items.slice(0, last + 1).filter(isInView));
  if (options.includeText) snapshot.texts = [...kept].map(({ line }) => ({ role: line.role, text: line.name }));
  const view = items.filter((found) => shown.has(found) || kept.has(found));
  const refOf = (found: Listed): string | undefined => shown.get(found)?.ref;
  const text = options.textOnly ? snapshotText(snapshot, view, items, refOf, isCut.text) : undefined;
  return { snapshot, text, isTextCut: isCut.any };
}
