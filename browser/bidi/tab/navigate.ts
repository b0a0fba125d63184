import type { NavigationStart } from "../../driver/tab.ts";
import { isRefusal } from "../connection.ts";
import { failureOf } from "../context/network.ts";
import type { BidiTab } from "./tab.ts";

const NO_CONTENT = [204, 205];

/** Firefox's answer does not say what kind of navigation it became, so that is read from the events that bear its id. */
export function navigate(
  { session, id: context, context: { network }, main }: BidiTab,
  url: string,
): Promise<NavigationStart> {
  const outcomes = new Map<string | null, NavigationStart>();
  const stops: (() => void)[] = [];
  return new Promise<NavigationStart>((resolve, reject) => {
    let ours: string | null | undefined;
    let started: string | undefined;
    const note = (
      { context: from, navigation }: { context: string | null; navigation: string | null },
      outcome: NavigationStart,
    ): void => {
      if (from !== context || !navigation) return;
      if (!outcomes.has(navigation)) outcomes.set(navigation, outcome);
      if (navigation === ours) resolve(outcome);
    };
    const failed = (
      event: { context: string | null; navigation: string | null },
      failure = failureOf("NS_BINDING_ABORTED"),
    ): void => note(event, { documentId: event.navigation ?? undefined, failure });
    stops.push(
      session.on("browsingContext.navigationStarted", (event) => {
        if (event.context === context) started = event.navigation ?? undefined;
      }),
      session.on("browsingContext.navigationCommitted", (event) =>
        note(event, { documentId: event.navigation ?? undefined }),
      ),
      session.on("browsingContext.fragmentNavigated", (event) => note(event, {})),
      session.on("browsingContext.downloadWillBegin", (event) => note(event, { isDownload: true })),
      session.on("browsingContext.navigationFailed", (event) => failed(event)),
      session.on("network.responseStarted", (event) => NO_CONTENT.includes(event.response.status) && failed(event)),
      session.on("network.fetchError", (event) => failed(event, network.failureIn(event))),
    );
    session.onEnd(reject);
    session.send("browsingContext.navigate", { context, url, wait: "none" }).then(
      ({ navigation }) => {
        const outcome = outcomes.get((ours = navigation));
        if (outcome) resolve(outcome);
      },
      (error: unknown) => {
        if (!isRefusal(error, /^unknown error/)) return reject(error as Error);
        const failure = failureOf(error.reason.replace(/^unknown error: (Error: )?/, ""));
        resolve(outcomes.get(started ?? main.navigation?.id ?? null) ?? { documentId: started, failure });
      },
    );
  }).finally(() => stops.forEach((stop) => stop()));
}
