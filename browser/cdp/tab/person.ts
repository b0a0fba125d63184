// What a person does to a tab from outside its page.
import type { PersonEvents } from "../../driver/tab.ts";
import type { CdpSession } from "../session.ts";

/** Returns a function that stops it. */
export function watchPerson(session: CdpSession, tabId: string, events: PersonEvents): () => void {
  /** Chrome announces each navigation that a document asks for before it starts. */
  let requested: string | undefined;
  let latestLoader: string | undefined;
  const stops = [
    session.on("Page.frameRequestedNavigation", ({ frameId, url, disposition }) => {
      if (frameId === tabId && disposition === "currentTab") requested = url;
    }),
    session.on("Page.frameStartedNavigating", ({ frameId, url, navigationType, loaderId }) => {
      const isRepeated = loaderId === latestLoader && !/samedocument/i.test(navigationType);
      if (frameId !== tabId || isRepeated) return;
      const isPagesOwn = requested?.split("#")[0] === url.split("#")[0];
      [requested, latestLoader] = [undefined, loaderId];
      if (isPagesOwn) return;
      if (/^(history|restore)/.test(navigationType)) events.navigating("history", url);
      else events.navigating(navigationType.startsWith("reload") ? "reload" : "address", url);
    }),
    session.on("Page.frameNavigated", ({ frame }) => frame.id === tabId && events.arrived()),
    session.on("Page.navigatedWithinDocument", ({ frameId }) => frameId === tabId && events.arrived()),
    session.on("Page.javascriptDialogOpening", (dialog) => events.asking(dialog)),
    session.on("Page.javascriptDialogClosed", ({ result, userInput }) => events.answered(result, userInput)),
  ];
  return () => stops.forEach((stop) => stop());
}
