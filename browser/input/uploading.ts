import { statSync } from "node:fs";
import path from "node:path";
import { type Deadline, quote, SnaprefError } from "../../base/index.ts";
import type { ElementDriver, FileChooser } from "../driver/tab.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import { isNotReady, type NotReady } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { type ElementHandle, ownResult } from "../model/world.ts";
import { describeQuery } from "../targets/describe-query.ts";
import { summarize, withElement } from "../targets/element.ts";
import type { Query } from "../targets/query.ts";
import { aimAt } from "./aiming.ts";
import { deliver } from "./delivery.ts";
import { checkFiles, contentsOf } from "./local-files.ts";
import { clickSpot } from "./pointer.ts";

interface FileInput {
  input: ElementDriver;
  multiple: boolean;
}

/** A remote browser cannot read our disk, so the content travels with the call. */
const SET_FILES = `function(input, files) {
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of files) transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name, { type }));
  input.files = transfer.files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
}`;

/** Chrome hands the page a folder as one empty file, and gives a folder input nothing for a file. */
async function checkKinds(input: ElementDriver, name: string, files: string[]): Promise<void> {
  const takesFolder = ownResult(await input.call("(input) => String(input.webkitdirectory)", [])) === "true";
  const misfit = files.find((file) => statSync(file).isDirectory() !== takesFolder);
  if (misfit === undefined && (!takesFolder || files.length < 2)) return;
  const [wanted, given] = takesFolder ? ["a folder", "a file"] : ["files", "a folder"];
  const problem =
    misfit === undefined
      ? `takes one folder, not ${files.length}`
      : `takes ${wanted}, and ${quote(path.basename(misfit))} is ${given}`;
  throw new SnaprefError("usage", `${name} ${problem}`, {
    hint: takesFolder ? "name the one folder that holds the files" : "name the files in the folder",
  });
}

/** `name` is what errors call the input. */
export async function setFiles(
  page: Page,
  { input, multiple }: FileInput,
  name: string,
  files: string[],
  deadline: Deadline,
): Promise<void> {
  await checkKinds(input, name, files);
  if (files.length > 1 && !multiple) throw new SnaprefError("usage", `${name} takes one file, not ${files.length}`);
  // The browser can only be given paths, so an input is emptied by script.
  if (!page.context.browser.remote && files.length > 0) return deliver(page, deadline, () => input.setFiles(files));
  const contents = await contentsOf("upload", files);
  return deliver(page, deadline, () => input.call(SET_FILES, [contents]).then(ownResult));
}

/** Clicks a control and takes the file chooser that it opens. */
async function inputBehind(element: ElementHandle, query: Query, deadline: Deadline): Promise<FileInput | NotReady> {
  const { page } = element.world.frame;
  const spot = await aimAt(element, query, { purpose: "press" }, deadline);
  if (isNotReady(spot)) return spot;
  let opened: FileChooser | undefined;
  const catching = page.driver.catchFileChoosers((chooser) => {
    opened = chooser;
    page.context.changes.notify();
  });
  try {
    await catching.ready;
    const clicked = await clickSpot(spot, deadline);
    if (isNotReady(clicked)) return clicked;
    deadline.waitingFor(
      "a file chooser",
      () =>
        new SnaprefError(
          "selector",
          `${describeQuery(query)} is no file input, and a click on it opened no file chooser`,
        ),
    );
    const chooser = await page.until(deadline, () => opened);
    const input = await chooser.input();
    if (!input)
      throw new SnaprefError(
        "product",
        `${describeQuery(query)} opened a file picker that has no input element, which cannot be answered`,
      );
    return { input, multiple: chooser.multiple };
  } finally {
    catching.stop();
  }
}

export function upload(page: Page, query: Query, files: string[], deadline: Deadline): Promise<ElementSummary> {
  checkFiles("upload", files);
  return withElement(
    page,
    query,
    deadline,
    { waitingTo: "to take files", acting: true, orHidden: true },
    async (element) => {
      const { world, node } = element;
      const [own, identity] = await Promise.all([world.call("fileInput", node), world.call("identify", node, false)]);
      if (isNotReady(own)) return own;
      if (isNotReady(identity)) return identity;
      if (!own.enabled) return { notReady: "is disabled" };
      const held = own.node === null ? undefined : await world.element(own.node);
      const input = held ? { input: held, multiple: own.multiple } : await inputBehind(element, query, deadline);
      if (isNotReady(input)) return input;
      await setFiles(page, input, describeQuery(query), files, deadline);
      return summarize(element, identity);
    },
  );
}
