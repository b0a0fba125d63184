// Every step of a test pays for this, so it reads markup where it can, and only so much of it.
import { collapseSpace, cut } from "../../../base/text.ts";
import type { Sighted } from "../../model/page-api.ts";
import type { Sighting } from "../../targets/sighting-api.ts";
import { perLook } from "../dom/look.ts";
import { idOf } from "../dom/nodes.ts";
import { allElements, closest, elementsMatching, parentOf } from "../dom/tree.ts";
import { isInert, isVisible, labelsOf } from "../dom/visibility.ts";
import { isControl, kindOf } from "../input/controls.ts";
import { captionOf } from "./names.ts";
import { roleOf } from "./roles.ts";
import { testIdAttribute, testIdOf } from "./test-id.ts";

const LONGEST_TEXT = 160;
const MOST = { parts: 20, path: 6, peers: 12, texts: 5, nodes: 200, twins: 3000, candidates: 400 };
const KEPT =
  /^(id|class|name|type|href|formaction|onclick|placeholder|title|aria-controls|data-(action|command|id|key|value))$/;
const FIELDS = "input,select,textarea,[contenteditable]";
const PRESSED = "button,a[href],[role=button],[role=link],[role=tab],[role^=menuitem]";
const CONTROLS = `${FIELDS},${PRESSED},summary,[onclick]`;
const UNREAD = "script,style,template,select,textarea,[contenteditable],[hidden]";
const HEADINGS = "h1,h2,h3,h4,legend,caption,[role=heading]";

const short = (text: string | null | undefined): string => (text ? cut(collapseSpace(text), LONGEST_TEXT) : "");
const isSmall = (element: Element): boolean => !element.getElementsByTagName("*")[MOST.parts];
const isPressedInput = (element: Element): boolean =>
  element.matches("input:is([type=submit],[type=button],[type=reset],[type=image])");

/** The first texts in `root`, or with `backwards` the last. */
function* textsIn(root: Node, skips: (element: Element) => boolean, backwards = false): Generator<string> {
  const waiting = [root];
  for (let seen = 0, node; seen < MOST.nodes && (node = waiting.pop()); seen++) {
    const next = node === root ? null : backwards ? node.previousSibling : node.nextSibling;
    if (next) waiting.push(next);
    if (node instanceof Text && node.data.trim()) yield short(node.data);
    const inner = backwards ? node.lastChild : node.firstChild;
    if (inner && node instanceof Element && !node.matches(UNREAD) && !skips(node)) waiting.push(inner);
  }
}

const textIn = (element: Element): string => short([...textsIn(element, () => false)].join(" "));

const wordsOf = perLook((element: Element): string => {
  const label = element.matches(FIELDS) ? labelsOf(element)[0] : element;
  return (
    short(element.getAttribute("aria-label") ?? (isPressedInput(element) ? element.getAttribute("value") : "")) ||
    (label && isSmall(label) ? textIn(label) : "") ||
    short(element.getAttribute("placeholder") ?? element.getAttribute("title"))
  );
});

function textBeside(element: Element, backwards: boolean): string {
  const labels: Element[] = labelsOf(element);
  let left = MOST.nodes;
  for (let from: Element | null = element; from && from !== document.body; from = parentOf(from)) {
    if (labels.includes(from.parentElement as Element)) continue;
    for (let node: Node | null = from; left-- > 0 && (node = backwards ? node.previousSibling : node.nextSibling);)
      for (const text of textsIn(node, (part) => labels.includes(part), backwards)) return text;
  }
  return "";
}

function textsAround(element: Element, ancestors: Element[], row: Element | undefined): string[] {
  const skips = (part: Element): boolean => part === element || part.matches("button,label,[role=button]");
  const texts: string[] = [];
  for (const scope of row ? [row] : ancestors.slice(0, MOST.path)) {
    texts.length = 0;
    for (const text of textsIn(scope, skips)) if (texts.push(text) === MOST.texts) break;
    if (texts.length > 1) break;
  }
  return texts;
}

const titleOf = perLook((scope: Element): string => {
  const heading = scope.querySelector(HEADINGS);
  return short(scope.getAttribute("aria-label")) || (heading?.checkVisibility() ? textIn(heading) : "");
});

function peersOf(element: Element, ancestors: Element[], isContent: boolean): string[] {
  const selector = isContent ? `[id],[${CSS.escape(testIdAttribute())}],${CSS.escape(element.localName)}` : CONTROLS;
  const withOwnKind = `${selector},${CSS.escape(element.localName)}`;
  let nearest: ArrayLike<Element> = [];
  for (const scope of ancestors) {
    nearest = (scope.shadowRoot ?? scope).querySelectorAll(withOwnKind);
    if (nearest.length > MOST.peers) break;
  }
  const found = Array.from(nearest);
  const from = Math.max(0, found.indexOf(element) - MOST.peers / 2);
  const marks = new Set<string>();
  for (const peer of found.slice(from, from + MOST.peers + 1)) {
    if (peer.contains(element) || element.contains(peer)) continue;
    const [id, testId] = [peer.getAttribute("id"), testIdOf(peer)];
    marks.add(wordsOf(peer));
    if (id) marks.add(short(`#${id}`));
    if (testId) marks.add(short(`@${testId}`));
  }
  for (const empty of ["", "#", "@"]) marks.delete(empty);
  return [...marks];
}

function twinsOf(element: Element, isContent: boolean): number {
  if (!isSmall(element)) return 0;
  const [testId, words, text] = [testIdOf(element), wordsOf(element), element.textContent.trim()];
  const readsAlike = (other: Element): boolean =>
    words === ""
      ? other.className === element.className && other.innerHTML === element.innerHTML
      : other.textContent.trim() === text || other.hasAttribute("aria-label") || other.hasAttribute("value");
  const isTwin = (other: Element): boolean =>
    (testId !== null && testIdOf(other) === testId) ||
    ((!isContent || other.childElementCount === element.childElementCount) &&
      readsAlike(other) &&
      wordsOf(other) === words);
  const selector = CSS.escape(element.localName) + (isContent || element.matches(FIELDS) ? "" : `,${PRESSED}`);
  return elementsMatching(selector)
    .slice(0, MOST.twins)
    .filter((other) => other !== element && isTwin(other)).length;
}

function attributesOf(element: Element): Record<string, string> {
  const picture = isSmall(element) ? element.querySelector("use,img,i,svg:not(:has(use))") : null;
  const pairs = [
    ...element
      .getAttributeNames()
      .filter((name) => KEPT.test(name))
      .map((name) => [name, element.getAttribute(name)]),
    ["testid", testIdOf(element)],
    ["value", element.matches("button,[type=radio],[type=checkbox]") ? element.getAttribute("value") : ""],
    ["icon", picture && (picture.getAttribute("href") ?? picture.getAttribute("src") ?? picture.getAttribute("class"))],
  ];
  return Object.fromEntries(pairs.flatMap(([name, value]) => (name && value ? [[name, short(value)]] : [])));
}

function signatureOf(element: Element): string {
  const id = element.getAttribute("id");
  return short([`${element.localName}${id ? `#${id}` : ""}`, ...element.classList].join("."));
}

/** A target that goes by text finds the `<span>` in a button, and the button is what can be recognised. */
function subjectOf(element: Element): Element {
  const control = element.closest(PRESSED);
  return control && element.textContent.trim() === control.textContent.trim() ? control : element;
}

function sightingKind(element: Element): Sighting["kind"] {
  if (kindOf(element) !== "other" || roleOf(element) === "combobox") return "field";
  return isControl(element) || element.matches(CONTROLS) ? "control" : "content";
}

export function sighted(found: Element): Sighted {
  const element = subjectOf(found);
  const ancestors: Element[] = [];
  for (let above = parentOf(element); above && above !== document.documentElement; above = parentOf(above))
    ancestors.push(above);
  const kind = sightingKind(element);
  const row = ancestors.find((above) => above.matches("tr,li,[role=row],[role=listitem]"));
  const dialog = closest(element, (above) => above.matches("dialog,[role$=dialog]"));
  const region = ancestors.find(titleOf);
  const isInput = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  const form = isInput ? element.form : element.closest("form");
  const fields = form && [...form.querySelectorAll("input:not([type=hidden]),select,textarea")].slice(0, MOST.texts);
  const sighting: Sighting = {
    tag: element.localName,
    role: roleOf(element),
    kind,
    name: kind !== "content" || isSmall(element) ? short(captionOf(element)) : wordsOf(element),
    words: wordsOf(element),
    attributes: attributesOf(element),
    ...(fields && { form: fields.map((field) => short(field.getAttribute("name")) || wordsOf(field)) }),
    ...(form && isInput && element.type === "submit" && { submits: true }),
    ...(!isVisible(found) && { hidden: true }),
    ...(element.matches(":disabled,[aria-disabled=true]") && { disabled: true }),
    page: short(location.pathname + location.hash.replace(/[?=].*/s, "")),
    region: region ? titleOf(region) : "",
    ...(dialog && { dialog: short(captionOf(dialog)) || titleOf(dialog) }),
    path: ancestors.slice(0, MOST.path).map(signatureOf),
    index: Array.prototype.indexOf.call(element.parentNode?.children ?? [], element),
    before: textBeside(element, true),
    after: textBeside(element, false),
    around: textsAround(element, ancestors, row),
    ...(row && { inRow: true }),
    peers: peersOf(element, ancestors, kind === "content"),
    twins: twinsOf(element, kind === "content"),
  };
  return { node: idOf(element), sighting };
}

/** The elements that may be the one seen earlier. On a large page, those that share the most with it. */
export function sightedLike(earlier: Sighting): Sighted[] {
  const { id, testid, class: classes } = earlier.attributes;
  const shared = (element: Element): number =>
    [
      wordsOf(element) === earlier.words,
      element.getAttribute("id") === id || testIdOf(element) === testid,
      element.getAttribute("class") === classes,
      element.parentElement !== null && signatureOf(element.parentElement) === earlier.path[0],
    ].filter(Boolean).length;
  return allElements()
    .filter(
      (element) =>
        element.localName === earlier.tag ||
        sightingKind(element) !== "content" ||
        (earlier.kind === "content" && earlier.words !== "" && wordsOf(element) === earlier.words),
    )
    .filter((element) => subjectOf(element) === element && (earlier.hidden ?? isVisible(element)) && !isInert(element))
    .map((element) => ({ element, shared: shared(element) }))
    .sort((a, b) => b.shared - a.shared)
    .slice(0, MOST.candidates)
    .map(({ element }) => sighted(element));
}
