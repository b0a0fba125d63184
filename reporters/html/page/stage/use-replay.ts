import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../../../base/index.ts";
import type { Trace, TracePage } from "../../../../dsl/index.ts";
import { replay, type Replayed } from "../../../replay/replay.ts";
import { ReplayedTab } from "./replayed-tab.ts";

/** Empty while the page is being built. */
export interface Shown {
  tab?: ReplayedTab;
  replayed?: Replayed;
  problem?: string;
}

/** Puts a frame with `page` into `holder`. The last page stays until the new one is ready, so that nothing flashes. */
export function useReplay(
  holder: RefObject<HTMLElement | null>,
  trace: Trace,
  page: TracePage,
  testIdAttribute?: string,
): Shown {
  const [shown, setShown] = useState<Shown & { page?: TracePage }>({});
  useLayoutEffect(() => {
    // The page's own links and fields would stand between the steps and the rest of the report for the Tab key.
    const frame = Object.assign(document.createElement("iframe"), {
      title: `The page ${page.title}`.trim(),
      tabIndex: -1,
    });
    let state: "building" | "shown" | "unwanted" = "building";
    async function build(): Promise<Shown> {
      const replayed = await replay(frame, trace, page);
      return { replayed, tab: new ReplayedTab(frame.contentDocument ?? new Document(), testIdAttribute) };
    }
    function show(built: Shown): void {
      if (state === "unwanted") return;
      state = "shown";
      while (frame.nextSibling) frame.nextSibling.remove();
      setShown({ ...built, page });
    }
    holder.current?.prepend(frame);
    build().then(show, (error: unknown) => show({ problem: `This page cannot be shown: ${messageOf(error)}` }));
    return () => {
      if (state === "building") frame.remove();
      state = "unwanted";
    };
  }, [trace, page]);
  return shown.page === page ? shown : {};
}
