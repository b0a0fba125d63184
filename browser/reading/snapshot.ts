import { createHash } from "node:crypto";
import { type Deadline, poll, SnaprefError, Unmet } from "../../base/index.ts";
import { LONGEST_SHOWN_URL } from "../evidence/evidence.ts";
import {
  isNotReady,
  type Landmark,
  type ListedElement,
  LISTENER_EVENT,
  type Listing,
  type Rect,
} from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import type { ElementHandle, World } from "../model/world.ts";
import { missing } from "../targets/explain.ts";
import { type Found, gather } from "../targets/frames.ts";
import { locate, scopesIn } from "../targets/locate.ts";
import type { Query } from "../targets/query.ts";
import { waitUntilVisible } from "../targets/visibility.ts";
import { MOST_LANDMARKS, snapshotText, type TextLine } from "./text-form.ts";

const DEFAULT_MAX = 200;
const EMPTY_PATIENCE_MS = 750;
const EMPTY_PAUSE_MS = 50;
const LONGEST_TEXT = 200;
const LONGEST_LANDMARK = 300;

export interface SnapshotOptions {
  max?: number;
  roles?: string[];
  filter?: string;
  within?: Query;
  includeHidden?: boolean;
  includeRect?: boolean;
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
  shadow_roots: number;
  frames: number;
  cross_origin_frames: number;
  attempts: number;
  ready_by: "immediate" | "non_empty" | "stable" | "deadline";
  readiness_wait_ms: number;
  duration_ms: number;
}

type Item = Found<ListedElement | Landmark>;
type ElementItem = Found<ListedElement>;

interface Reading {
  items: Item[];
  elements: ElementItem[];
  /** The top document first. */
  documents: Listing[];
}

const isElement = (found: Item): found is ElementItem => "node" in found.item;
const handleOf = ({ world, item }: ElementItem): ElementHandle => ({ world, node: item.node });

async function read(page: Page, options: SnapshotOptions, deadline: Deadline): Promise<Reading | Unmet> {
  const { within } = options;
  const scopes = within && (await locate(page, within, deadline)).elements;
  if (within && scopes?.length === 0) return new Unmet(() => missing(page, within, deadline, "selector"));
  const documents: Listing[] = [];
  const list = async (world: World, path: { inScope: boolean }[]): Promise<Listing["items"] | { notReady: string }> => {
    world.frame.driver.markClickListeners?.(LISTENER_EVENT);
    const request = {
      scopes: scopesIn(world, path, scopes),
      hidden: options.includeHidden === true,
      rects: options.includeRect === true,
      selectors: options.textOnly !== true,
    };
    const listing = await world.call("list", request);
    if (isNotReady(listing)) return listing;
    documents.push(listing);
    return listing.items;
  };
  const { found } = await gather<ListedElement | Landmark>(
    page,
    deadline,
    list,
    (frame) => !frame.inert && (frame.visible || options.includeHidden === true),
  );
  if (documents.length === 0)
    return new Unmet(() => new SnaprefError("timeout", "the page kept changing while it was read"));
  for (const { item, path } of found) if ("node" in item && path.some(({ visible }) => !visible)) item.visible = false;
  return { items: found, elements: found.filter(isElement), documents };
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
    if (reading.elements.length === 0 && performance.now() < emptyUntil) return notYet;
    if (!settleMs) return done(reading.elements.length === 0 ? "deadline" : tries === 0 ? "immediate" : "non_empty");
    if (signatureOf(reading) === previous) return done("stable");
    if (deadline.remainingMs < settleMs + 500) return done("deadline");
    previous = signatureOf(reading);
    pauseMs = settleMs;
    return notYet;
  });
}

function matcher({ roles, filter }: SnapshotOptions): (item: ListedElement) => boolean {
  const wanted = roles?.length ? new Set(roles.flatMap((list) => list.toLowerCase().split(/[\s,]+/))) : undefined;
  const part = filter?.toLowerCase();
  return ({ inScope, role, name, value, testId }) =>
    inScope &&
    (!wanted || wanted.has(role)) &&
    (!part || [name, value, testId].some((text) => text?.toLowerCase().includes(part)));
}

const fingerprintOf = (parts: string[]): string =>
  createHash("sha256").update(parts.join("\n")).digest("hex").slice(0, 12);

function present(page: Page, found: ElementItem): SnapshotElement {
  const { context } = page;
  const { item, path } = found;
  const show = (text: string | undefined): string | undefined => text && context.show(text, LONGEST_TEXT);
  const name = context.show(item.name, LONGEST_TEXT);
  const hidden =
    item.valueRedacted === true || (item.value !== undefined && context.options.redactor.reveals(item.value));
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
    rect: item.rect,
  };
  return {
    ref: context.refs.shown(handleOf(found), item),
    role: item.role,
    tag: item.tag,
    name,
    selector: (item.selector ?? "").toWellFormed(),
    visible: item.visible,
    // The text form asks for no selectors, and shows no fingerprint.
    fingerprint: item.selector === undefined ? "" : fingerprintOf([item.role, item.tag, name, item.selector]),
    ...Object.fromEntries(Object.entries(optional).filter(([, value]) => value !== undefined)),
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

const originOf = (url: string): string => (URL.canParse(url) ? new URL(url).origin : "null");

/** Lists what a person can operate, and mints its refs. `text()` gives the same view as lines. */
export async function takeSnapshot(
  page: Page,
  options: SnapshotOptions,
  deadline: Deadline,
): Promise<{ snapshot: Snapshot; text: () => string; isTextCut: boolean }> {
  const began = performance.now();
  const { context } = page;
  const { items, elements, documents, ...readiness } = await readWhenReady(page, options, deadline);
  context.refs.beginSnapshot(
    elements.filter(({ item }) => item.visible).map((found) => ({ element: handleOf(found), identity: found.item })),
  );
  const matches = matcher(options);
  const matched = elements.filter(({ item }) => matches(item));
  const shown = new Map(
    matched.slice(0, options.max || DEFAULT_MAX).map((found) => [found as Item, present(page, found)]),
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
    cross_origin_frames: frames.filter(({ url }) => !url.startsWith("about:") && originOf(url) !== originOf(top.url))
      .length,
    ...readiness,
    duration_ms: Math.round(performance.now() - began),
  };
  const text = (): string => {
    const last = snapshot.truncated ? items.findLastIndex((found) => shown.has(found)) : items.length;
    const lines = items.slice(0, last + 1).flatMap((found): TextLine[] => {
      const { item } = found;
      if ("landmark" in item)
        return item.inScope ? [{ landmark: item.landmark, text: context.show(item.text, LONGEST_LANDMARK) }] : [];
      const element = shown.get(found);
      return element ? [{ element, row: item.row && context.show(item.row.shown, LONGEST_TEXT) }] : [];
    });
    return snapshotText(snapshot, lines);
  };
  const landmarks = items.flatMap(({ item }) => ("landmark" in item && item.inScope ? item.text : []));
  const isTextCut = landmarks.length > MOST_LANDMARKS || landmarks.some(({ length }) => length > LONGEST_LANDMARK);
  return { snapshot, text, isTextCut };
}
