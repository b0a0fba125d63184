// A person's mouse and keys, sent to one tab. What a browser would draw outside the page is asked of the person instead.
import { type Deadline, SnaprefError } from "../../base/index.ts";
import {
  askAllFrames,
  checkFiles,
  type DropDownOption,
  type ElementHandle,
  type FileChooser,
  insertText,
  isNotReady,
  type Key,
  letGo,
  type Page,
  type Point,
  pointedAt,
  setFiles,
  unlessDialog,
} from "../../browser/index.ts";
import { boxesOf } from "./finding.ts";
import type { Box, LiveInput } from "./protocol.ts";

const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta"];
const OPENS_LIST = [" ", "Enter", "F4"];

type KeyInput = Extract<LiveInput, { key: string }>;
type Place = Parameters<Page["driver"]["input"]["hover"]>[0];
type ButtonInput = Extract<LiveInput, { button: string }>;

export interface OpenList {
  element: ElementHandle;
  box: Box;
  options: DropDownOption[];
}

function keyOf({ key, code, keyCode, location }: KeyInput): Key {
  // The person may sit at a Mac while the browser runs on Linux, where the same shortcuts take Control.
  if (key === "Meta" && process.platform !== "darwin") return { key: "Control", code: "ControlLeft", keyCode: 17 };
  return { key, code, keyCode, location, text: key === "Enter" ? "\r" : /^.$/u.test(key) ? key : undefined };
}

export class PersonInput {
  readonly page: Page;
  /** The page has asked for files. */
  chooser: FileChooser | undefined;
  list: OpenList | undefined;
  #stopCatching: (() => void) | undefined;
  /** Where the page was last given a press. */
  #pressed: Place | undefined;

  constructor(page: Page) {
    this.page = page;
  }

  /** Input that opens a dialog is done, and what follows it is dropped, as a browser does. */
  async send(events: LiveInput[], deadline: Deadline): Promise<void> {
    const { context } = this.page;
    for (const event of events) {
      if (context.dialogs.current || this.page.ended) return;
      deadline.waitingFor("the page to handle the input", () => this.page.notAnswering());
      await deadline
        .race(context.dialogs.unblocked(() => this.#sendOne(event, deadline)))
        .catch((error: unknown) => (this.page.isClosed ? undefined : unlessDialog(error)));
    }
  }

  async chooseFiles(files: string[], deadline: Deadline): Promise<void> {
    const { chooser } = this;
    checkFiles("upload", files);
    const input = files.length > 0 ? await chooser?.input() : undefined;
    if (input && chooser) await setFiles(this.page, { ...chooser, input }, "the file field", files, deadline);
    this.chooser = undefined;
    if (!input && files.length > 0) throw new SnaprefError("product", "the page no longer waits for files");
  }

  /** Leaves the tab as a step expects to find it. */
  async end(deadline: Deadline): Promise<void> {
    this.#stopCatching?.();
    await letGo(this.page, deadline);
  }

  async #sendOne(event: LiveInput, deadline: Deadline): Promise<unknown> {
    const { input } = this.page.driver;
    switch (event.type) {
      case "move":
        return input.moveTo(event);
      case "down":
        return this.#press(event, deadline);
      case "up":
        if (!input.buttonsDown.includes(event.button)) return undefined;
        if (input.pointer.x !== event.x || input.pointer.y !== event.y) await input.moveTo(event);
        return input.buttonUp(event.button);
      case "wheel":
        return input.wheel(await this.#placeAt(event, deadline), event.by);
      case "keydown":
        return this.#keyDown(keyOf(event), deadline);
      case "keyup":
        return this.#keyUp(keyOf(event), event.key === "Meta");
      case "text":
        return insertText(this.page, event.text);
      case "release":
        return letGo(this.page, deadline);
    }
  }

  async #placeAt({ x, y }: Point, deadline: Deadline): Promise<Place> {
    return (
      (await pointedAt(this.page, { x, y }, deadline))?.place ?? { x, y, frameId: this.page.id, inFrame: { x, y } }
    );
  }

  async #press({ x, y, button, clicks }: ButtonInput, deadline: Deadline): Promise<unknown> {
    const { input } = this.page.driver;
    this.list = undefined;
    // Its release was lost, as when the press opened a dialog.
    if (input.buttonsDown.includes(button)) await input.buttonUp(button, { cancel: true });
    // Applications time a double click themselves, so its second press must not wait for a look at a busy page.
    const first = this.#pressed;
    if (clicks > 1 && first) {
      const isStill = input.pointer.x === x && input.pointer.y === y;
      const inFrame = { x: first.inFrame.x + x - first.x, y: first.inFrame.y + y - first.y };
      return input.buttonDown(button, isStill ? undefined : { ...first, x, y, inFrame }, clicks);
    }
    this.#pressed = undefined;
    const [pointed] = await Promise.all([pointedAt(this.page, { x, y }, deadline), this.#catchChoosers()]);
    if (button === "left" && pointed && (await this.#opensList(pointed.element))) return undefined;
    this.#pressed = pointed?.place ?? (await this.#placeAt({ x, y }, deadline));
    return input.buttonDown(button, this.#pressed, clicks);
  }

  async #keyDown(key: Key, deadline: Deadline): Promise<unknown> {
    const { input } = this.page.driver;
    const isDown = (name: string): boolean => input.keysDown.some((held) => held.key === name);
    if (OPENS_LIST.includes(key.key) || (isDown("Alt") && key.key.startsWith("Arrow"))) {
      const [focused] = await Promise.all([this.#focused(deadline), this.#catchChoosers()]);
      if (focused && (await this.#opensList(focused))) return undefined;
    }
    // With AltGr, or Option on a Mac, the key gives a character and is no shortcut.
    const isCharacter = key.text && (isDown("AltGraph") || (isDown("Alt") && !/^[ -~]$/.test(key.text)));
    return isCharacter ? input.pressAlone(key, []) : input.keyDown(key);
  }

  /** A Mac does not tell of keys that are let go while Meta is down. */
  async #keyUp(key: Key, withOthers: boolean): Promise<void> {
    const { input } = this.page.driver;
    const isMeant = (held: Key): boolean =>
      (held.code || held.key) === (key.code || key.key) || (withOthers && !MODIFIERS.includes(held.key));
    for (const held of input.keysDown.filter(isMeant).toReversed()) await input.keyUp(held);
  }

  async #focused(deadline: Deadline): Promise<ElementHandle | undefined> {
    const found = await askAllFrames(this.page, deadline, async (world) => {
      const focused = await world.call("focused");
      return focused && !isNotReady(focused) ? { world, node: focused.node } : undefined;
    });
    return found.findLast(Boolean);
  }

  async #opensList(element: ElementHandle): Promise<boolean> {
    const options = await element.world.call("dropDownOptions", element.node);
    if (!Array.isArray(options)) return false;
    const [box] = await boxesOf(this.page, [element]);
    this.list = box && { element, box, options };
    return true;
  }

  /** Before each press, because it holds only for the frames that are there at the time. */
  #catchChoosers(): Promise<unknown> {
    this.#stopCatching?.();
    const catching = this.page.driver.catchFileChoosers((chooser) => {
      this.chooser = chooser;
      this.page.context.changes.notify();
    });
    this.#stopCatching = () => catching.stop();
    return catching.ready;
  }
}
