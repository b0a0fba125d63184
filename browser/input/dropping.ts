// Files that are dragged in from outside the browser.
import { type Deadline, SnaprefError, Unmet } from "../../base/index.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import { isNotReady, type NotReady, type Point } from "../model/page-api.ts";
import type { DropSigns } from "./input-api.ts";
import type { Page } from "../model/page.ts";
import { describeQuery } from "../targets/describe-query.ts";
import { summarize } from "../targets/element.ts";
import { askAllFrames } from "../targets/frames.ts";
import type { Query } from "../targets/query.ts";
import { showsSoon } from "./aftermath.ts";
import { type Spot, withSpot } from "./aiming.ts";
import { deliver, dispatch } from "./delivery.ts";
import { checkFiles, contentsOf } from "./local-files.ts";

/** Many pages lay their drop zone over everything once files come in. It gets one move to enter, and one to answer. */
const STAGES = ["enter", "over", "over", "over"] as const;

/** False if the page did not accept the files. They are then not dropped, because the browser would open them. */
async function dropAt(page: Page, spot: Spot, files: string[], deadline: Deadline): Promise<boolean> {
  const { input } = page.driver;
  const anyFrame = async (sign: keyof DropSigns): Promise<boolean> => {
    const answers = await askAllFrames(page, deadline, (world) => world.call("dropSigns"));
    return answers.some((signs) => signs && !isNotReady(signs) && signs[sign]);
  };
  const { frame } = spot.element.world;
  const { documentId } = frame;
  let isDropped = false;
  await askAllFrames(page, deadline, (world) => world.call("watchDrop", true));
  try {
    for (const stage of STAGES)
      await dispatch(page, deadline, () => input.dragFiles(stage, spot, files).then(() => frame.call("nextFrame")));
    if (!(await anyFrame("isAccepted"))) return false;
    isDropped = true;
    await deliver(page, deadline, () => input.dragFiles("drop", spot, files));
    // The browser does not wait for the page to handle a drop.
    const hasLanded = async (): Promise<boolean> => (await anyFrame("isDropped")) || frame.documentId !== documentId;
    if (await showsSoon(page, deadline, hasLanded, deadline.remainingMs)) return true;
    throw new SnaprefError("product", "the page accepted the files at first, but did not get the drop");
  } finally {
    if (!isDropped) input.dragFiles("cancel", spot, files).catch(() => {});
    for (const each of page.frames.all()) each.currentWorld?.post("watchDrop", false);
  }
}

/** A remote browser cannot read our disk, so the page gets the same events from a script. */
async function dropByScript(page: Page, spot: Spot, files: string[], deadline: Deadline): Promise<boolean | NotReady> {
  const contents = await contentsOf("drop", files);
  let accepted: boolean | NotReady = true;
  await deliver(
    page,
    deadline,
    async () => (accepted = await spot.element.world.call("dropFiles", spot.inFrame, contents)),
  );
  return accepted;
}

export async function dropFiles(
  page: Page,
  query: Query,
  { files, position }: { files: string[]; position?: Point },
  deadline: Deadline,
): Promise<ElementSummary> {
  checkFiles("drop", files);
  await page.drawWhole();
  return withSpot(
    page,
    query,
    deadline,
    { waitingTo: "to take files", purpose: "press", position },
    async (spot, element) => {
      const accepted = await (page.context.browser.remote ? dropByScript : dropAt)(page, spot, files, deadline);
      if (accepted) return isNotReady(accepted) ? accepted : summarize(element, spot);
      const hint = "a drop zone cancels the dragover event; for a button that opens the file chooser, use upload";
      return new Unmet(
        () => new SnaprefError("product", `${describeQuery(query)} does not accept dropped files`, { hint }),
      );
    },
  );
}
