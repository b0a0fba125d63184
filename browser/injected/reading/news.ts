import type { PageApi, PageNews } from "../../model/page-api.ts";
import { bounded } from "../dom/quoting.ts";
import { findPoint } from "../input/hit.ts";
import { captionOf } from "../targets/names.ts";
import { attachedElement } from "../dom/nodes.ts";
import { layerOver } from "../input/reach.ts";
import { roleOf } from "../targets/roles.ts";
import { shownText } from "../dom/text.ts";
import { allElements, contains, elementAt, shadowRoots } from "../dom/tree.ts";
import { isAriaHidden, isInert, isVisible } from "../dom/visibility.ts";

const ANNOUNCERS = "[role=alert],[role=status],[role=dialog],[role=alertdialog],dialog,output";
/** Toast libraries often have no role, and only mark the place where their toasts appear. */
const LIVE_REGIONS = "[aria-live=polite],[aria-live=assertive]";
const MOST_NOTICES = 50;

export function news(): PageNews {
  const notices = [document, ...shadowRoots()]
    .flatMap((root) => [...root.querySelectorAll(`${ANNOUNCERS},${LIVE_REGIONS}`)])
    .filter(
      (element) =>
        element.matches(ANNOUNCERS) ||
        !(element.querySelector(ANNOUNCERS) ?? element.closest("[role=alert],[role=status]")),
    )
    .filter(isVisible)
    .slice(0, MOST_NOTICES)
    .map((element) => {
      const role = element.matches(ANNOUNCERS) ? roleOf(element) : "status";
      return { role, text: bounded((role.endsWith("dialog") && captionOf(element)) || shownText(element)) };
    });
  return { title: document.title, notices: notices.filter(({ text }) => text) };
}

export const dialogInFront: PageApi["dialogInFront"] = (node) => {
  const element = node === null ? undefined : attachedElement(node);
  const place = element ? findPoint(element, undefined, false) : elementAt(innerWidth / 2, innerHeight / 2);
  const cover = place instanceof Element ? place : null;
  const isShutOut =
    element !== undefined && (isInert(element) || isAriaHidden(element) || (cover && layerOver(element, cover)));
  const open = allElements().filter(
    (part) => roleOf(part).endsWith("dialog") && isVisible(part) && !isInert(part) && !isAriaHidden(part),
  );
  // Of several dialogs, the last is usually on top.
  const dialog =
    open.findLast((part) => contains(part, cover)) ??
    open.findLast((part) => isShutOut || part.matches(":modal,[aria-modal=true]"));
  if (!dialog || (element && contains(dialog, element))) return null;
  return bounded(captionOf(dialog) || shownText(dialog));
};
