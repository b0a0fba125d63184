// What a person would call an element whose accessible name is empty, or has an icon font's characters.
import { collapseSpace, withoutIcons } from "../../../base/text.ts";
import { perLook } from "../dom/look.ts";
import { shownText, wholeText } from "../dom/text.ts";
import { isVisible } from "../dom/visibility.ts";
import { captionOf } from "./names.ts";
import { CELL_ROLES, roleOf } from "./roles.ts";

/** The text of these is their value. */
const FIELD_ROLES = new Set(["combobox", "listbox", "searchbox", "slider", "spinbutton", "textbox"]);
/** What these say matters more than a label that they may have. */
export const KNOWN_BY_TEXT: ReadonlySet<string> = new Set(["alert", "status", "row", ...CELL_ROLES]);

export const readable = (text: string): string => collapseSpace(withoutIcons(text));

export const spokenText: (element: Element) => string = perLook((element) => {
  if (FIELD_ROLES.has(roleOf(element))) return "";
  return readable(isVisible(element) ? shownText(element) : wholeText(element));
});

/** A target finds the element by these only if nothing has the name that it asks for. */
export function spokenNames(element: Element): string[] {
  const caption = readable(captionOf(element));
  return [caption, !caption || KNOWN_BY_TEXT.has(roleOf(element)) ? spokenText(element) : ""].filter(Boolean);
}
