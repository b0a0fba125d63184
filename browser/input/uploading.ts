import { statSync } from "node:fs";
import path from "node:path";
import type { Protocol } from "devtools-protocol";
import type { Deadline } from "../../base/time/deadline.ts";
import { SnaprefError } from "../../base/errors.ts";
import { fileError } from "../../base/files/files.ts";
import type { CdpSession } from "../cdp/session.ts";
import { describeQuery } from "../targets/describe-query.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import { isNotReady, type NotReady } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import type { Query } from "../targets/query.ts";
import { summarize, withElement } from "../targets/element.ts";
import type { ElementHandle, World } from "../model/world.ts";
import { aimAt } from "./aiming.ts";
import { deliver } from "./delivery.ts";
import { clickSpot } from "./pointer.ts";

interface FileInput {
  world: World;
  objectId: string;
  multiple: boolean;
}

/** Chrome hands the page an empty file for a path that does not exist, so each is checked first. */
function checkFiles(files: string[]): void {
  for (const file of files) {
    try {
      statSync(file);
    } catch (error) {
      throw fileError("upload", file, error);
    }
  }
}

/** A remote browser cannot read our disk, so the content travels with the call. */
const SET_FILES = `function(input, files) {
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of files) transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name, { type }));
  input.files = transfer.files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
}`;

async function setFiles(
  { world, objectId, multiple }: FileInput,
  query: Query,
  files: string[],
  deadline: Deadline,
): Promise<void> {
  const { page } = world.frame;
  if (files.length > 1 && !multiple)
    throw new SnaprefError("usage", `${describeQuery(query)} takes one file, not ${files.length}`);
  // The protocol's call does nothing for an empty list.
  if (!page.context.browser.remote && files.length > 0)
    return deliver(page, deadline, () => world.session.send("DOM.setFileInputFiles", { objectId, files }));
  const [{ readFile }, { lookup }] = await Promise.all([import("node:fs/promises"), import("mrmime")]);
  const read = async (file: string): Promise<object> => ({
    name: path.basename(file),
    type: lookup(file) ?? "",
    base64: await readFile(file, "base64").catch((error: unknown) => Promise.reject(fileError("upload", file, error))),
  });
  const contents = await Promise.all(files.map(read));
  return deliver(page, deadline, () => world.run(SET_FILES, [{ objectId }, { value: contents }]));
}

/** Clicks a control and takes the file chooser that it opens. */
async function inputBehind(element: ElementHandle, query: Query, deadline: Deadline): Promise<FileInput | NotReady> {
  const { page } = element.world.frame;
  const spot = await aimAt(element, query, { purpose: "press" }, deadline);
  if (isNotReady(spot)) return spot;
  let opened: Protocol.Page.FileChooserOpenedEvent | undefined;
  const sessions = [...new Set(page.frames.all().map((frame) => frame.session))];
  const listen = (session: CdpSession): (() => void) =>
    session.on("Page.fileChooserOpened", (event) => {
      opened = event;
      page.context.changes.notify();
    });
  const stops = sessions.map(listen);
  try {
    await Promise.all(sessions.map((session) => session.send("Page.setInterceptFileChooserDialog", { enabled: true })));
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
    const { frameId, backendNodeId, mode } = await page.until(deadline, () => opened);
    const world = await page.frames.get(frameId)?.world();
    const resolved =
      backendNodeId === undefined
        ? undefined
        : await world?.session.send("DOM.resolveNode", { backendNodeId, executionContextId: world.contextId });
    if (!world || !resolved?.object.objectId)
      throw new SnaprefError(
        "product",
        `${describeQuery(query)} opened a file picker that has no input element, which cannot be answered`,
      );
    return { world, objectId: resolved.object.objectId, multiple: mode === "selectMultiple" };
  } finally {
    for (const stop of stops) stop();
    for (const session of sessions) session.post("Page.setInterceptFileChooserDialog", { enabled: false });
  }
}

export function upload(page: Page, query: Query, files: string[], deadline: Deadline): Promise<ElementSummary> {
  checkFiles(files);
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
      const objectId = own.node === null ? undefined : await world.objectId(own.node);
      const input = objectId
        ? { world, objectId, multiple: own.multiple }
        : await inputBehind(element, query, deadline);
      if (isNotReady(input)) return input;
      await setFiles(input, query, files, deadline);
      return summarize(element, identity);
    },
  );
}
