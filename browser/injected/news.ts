import type { PageNews } from "../model/page-api.ts";
import { bounded } from "./describe.ts";
import { captionOf } from "./names.ts";
import { roleOf } from "./roles.ts";
import { shownText } from "./text.ts";
import { shadowRoots } from "./tree.ts";
import { isVisible } from "./visibility.ts";

const ANNOUNCERS = "[role=alert],[role=status],[role=dialog],[role=alertdialog],dialog,output";
const MOST_NOTICES = 50;

export function news(): PageNews {
  const notices = [document, ...shadowRoots()]
    .flatMap((root) => [...root.querySelectorAll(ANNOUNCERS)])
    .filter(isVisible)
    .slice(0, MOST_NOTICES)
    .map((element) => {
      const role = roleOf(element);
      return { role, text: bounded((role.endsWith("dialog") && captionOf(element)) || shownText(element)) };
    });
  return { title: document.title, notices: notices.filter(({ text }) => text) };
}
