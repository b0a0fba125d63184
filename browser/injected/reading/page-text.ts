// The text that a snapshot's other lines leave out, in runs as a person reads them.
import { collapseSpace } from "../../../base/text.ts";
import { displayOf, styleOf } from "../dom/look.ts";
import { drawnChildren, isReadAsText, shownText, transformed, writtenText } from "../dom/text.ts";
import { allElements, childrenOf, subtree } from "../dom/tree.ts";
import { isAriaHidden, isInert, isVisible } from "../dom/visibility.ts";
import { CELL_ROLES, roleOf } from "../targets/roles.ts";
import { readable } from "../targets/spoken-names.ts";

export interface TextRun {
  text: string;
  /** The innermost element that holds all of it. */
  holder: Element;
  /** It is not all that its holder shows. */
  isPart: boolean;
}

/** A longer cell lays out a page, and its text is listed as any other. */
const LONGEST_CELL = 200;

export function isDataCell(element: Element): boolean {
  return (
    CELL_ROLES.has(roleOf(element)) &&
    shownText(element).length <= LONGEST_CELL &&
    !subtree(element).some((part) => roleOf(part) === "row")
  );
}

/** A slot is never a match itself, so this looks through it. */
function childSaying(element: Element, text: string): Element | undefined {
  const child = childrenOf(element).find(
    (part): part is Element =>
      part instanceof Element &&
      isReadAsText(part) &&
      displayOf(part) !== "none" &&
      collapseSpace(shownText(part)) === text,
  );
  return child instanceof HTMLSlotElement ? childSaying(child, text) : child;
}

function runOf(block: Element, written: string): TextRun {
  const text = collapseSpace(written);
  const isWhole = collapseSpace(shownText(block)) === text;
  let holder = block;
  for (let inner = childSaying(holder, text); inner; inner = childSaying(inner, text)) holder = inner;
  return { text: readable(text), holder, isPart: (!isWhole && holder === block) || readable(text) !== text };
}

const isInline = (element: Element): boolean => /^(inline|contents|ruby)/.test(displayOf(element));

/**
 * The runs of text, each under the element before whose line it stands, or under null at the end. `isSaid` is true of an
 * element whose text is in another line. A link in a sentence is read as a part of it.
 */
export function textRuns(isSaid: (element: Element) => boolean): Map<Element | null, TextRun[]> {
  const runs = new Map<Element | null, TextRun[]>();
  /** Those that no element has followed yet, in the order in which they began. */
  let unplaced: { run?: TextRun }[] = [];
  const places: [Element | null, typeof unplaced][] = [];
  const place = (before: Element | null): void => {
    if (unplaced.length > 0) places.push([before, unplaced]);
    unplaced = [];
  };

  function readBlock(block: Element): void {
    let open: { slot: { run?: TextRun }; text: string; isNews: boolean } | undefined;
    const add = (text: string, isNews: boolean): void => {
      open ??= { slot: {}, text: "", isNews: false };
      if (open.text === "" && text !== "") unplaced.push(open.slot);
      open.text += text;
      open.isNews ||= isNews && readable(text) !== "";
    };
    const end = (): void => {
      if (open?.isNews) open.slot.run = runOf(block, open.text);
      open = undefined;
    };
    const read = (element: Element, isNews: boolean): void => {
      const { visibility, textTransform } = styleOf(element);
      for (const child of drawnChildren(element)) {
        if (child instanceof Text && visibility === "visible")
          add(transformed(child.data, textTransform), isNews && !isInert(element));
        if (!(child instanceof Element) || displayOf(child) === "none") continue;
        if (child instanceof HTMLBRElement) add(" ", false);
        else if (!isReadAsText(child) || child.matches("select,input")) {
          if (child.matches("select,input,iframe")) end();
          place(child);
        } else if (isInline(child) && !child.matches("button,svg")) {
          if (!open?.isNews && isSaid(child)) add(" ", false);
          place(child);
          read(child, isNews && isFresh(child));
        } else {
          end();
          place(child);
          if (isNews && isFresh(child)) readBlock(child);
        }
      }
    };
    read(block, true);
    end();
  }

  // A box of no size may hold a positioned one that shows.
  const isFresh = (element: Element): boolean =>
    !isSaid(element) && !isAriaHidden(element) && (isVisible(element) || subtree(element).some(isVisible));
  if (document.body ?? document.documentElement) readBlock(document.body ?? document.documentElement);
  place(null);
  for (const [before, slots] of places)
    runs.set(
      before,
      slots.flatMap(({ run }) => run ?? []),
    );
  return runs;
}

/** The texts by which `text "…"` finds an element other than these. */
export function textsOfOthers(holders: Set<Element>): string[] {
  const texts = allElements()
    .filter((element) => !holders.has(element) && isReadAsText(element) && isVisible(element))
    .flatMap((element) => {
      const text = collapseSpace(shownText(element));
      const written = collapseSpace(writtenText(element));
      if (text === "" || element instanceof HTMLSlotElement || childSaying(element, text)) return [];
      return [text, written];
    });
  return [...new Set(texts)];
}
