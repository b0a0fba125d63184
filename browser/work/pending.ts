// One look at what a tab has started and not finished, in all of its frames.
import type { Deadline } from "../../base/index.ts";
import type { Frame } from "../model/frame.ts";
import { isNotReady } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import type { LoggedRequest } from "../network/request-log.ts";
import { takeIdleMoment } from "./ask-ahead.ts";
import type { PendingWork, WorkQuestion } from "./work-api.ts";

/** A script that has just arrived is still being compiled, and has not yet started what it will start. */
const COMPILING_MS = 15;
/** A frame in another process may hang while the rest of the tab answers. */
const FRAME_PATIENCE_MS = 250;
export const RECENT_REQUESTS = 500;
/** Bundlers load a chunk's styles before they run it. */
const SCRIPT_TYPES = ["Script", "Stylesheet"];

export function questionFor({ context }: Page, question: WorkQuestion): WorkQuestion {
  return { ...question, withScripts: (context.browser.driver.requestLagMs ?? 0) > 0 };
}

export async function pendingIn(
  page: Page,
  question: WorkQuestion,
  nextAction: number,
  deadline: Deadline,
): Promise<PendingWork[]> {
  if (page.ended) return [];
  const { requestLagMs = 0 } = page.context.browser.driver;
  const ownQuestion = questionFor(page, question);
  const idleAt = page.main.currentWorld && takeIdleMoment(page.main.currentWorld, ownQuestion, nextAction);
  const askedAt = idleAt ?? performance.now();
  const inFrame = async (frame: Frame): Promise<PendingWork[]> => {
    // A frame answers nothing until its new document has come.
    if (frame.pending?.started) return [{ kind: "document", name: frame.pending.url }];
    // A frame that never loaded anything has no work. One whose document has only just come may have no world yet.
    if (idleAt !== undefined || frame.busy || !(frame.currentWorld ?? frame.documentId)) return [];
    // A frame that has crashed must not end the wait for the others. The step reports it, if it needs that frame.
    const asking = frame.call("pendingWork", ownQuestion, nextAction).catch(() => []);
    const answer = await (frame.driver.isSeparate ? deadline.atMost(FRAME_PATIENCE_MS, asking) : asking);
    return answer === undefined || isNotReady(answer) ? [{ kind: "document", name: frame.url }] : answer;
  };
  const asked = new Map(page.frames.all().map((frame) => [frame, frame.documentId]));
  const answers = await Promise.all([...asked.keys()].map(inFrame));
  const begunMeanwhile = page.frames
    .all()
    .filter((frame) => frame.pending?.started || frame.documentId !== asked.get(frame))
    .map(({ pending, url }): PendingWork => ({ kind: "document", name: pending?.url ?? url }));
  // Read after the answers, so that the log has every request that the page had made by then.
  const all = [...answers.flat(), ...begunMeanwhile, ...loadingScripts(page, askedAt - COMPILING_MS - requestLagMs)];
  const { delayed } = page.context.interceptor;
  return all.filter(({ kind, name }) => !delayed.includes(kind === "request" ? name : `GET ${name}`));
}

function loadingScripts({ context, frames }: Page, since: number): PendingWork[] {
  const isLoading = ({ type, frameId, finishedAt = Infinity, time }: LoggedRequest): boolean => {
    const frame = SCRIPT_TYPES.includes(type) && finishedAt > since ? frames.get(frameId ?? "") : undefined;
    // The browser may never end the requests of a document that has been left.
    return frame !== undefined && time >= (frame.request?.time ?? 0);
  };
  return context.requests.entries
    .slice(-RECENT_REQUESTS)
    .filter(isLoading)
    .map(({ url, finishedAt = since }) => ({ kind: "script", name: url, dueInMs: finishedAt - since }));
}
