// What a driver must do for a tab and its frames. A call whose document, frame or tab has gone rejects with a GoneError.
import type { SnaprefError } from "../../base/index.ts";
import type { Point } from "../model/page-api.ts";
import type { InputDriver } from "./input.ts";
import type { NetworkFailure } from "./network.ts";

export interface TabDriver {
  /** Its top frame has the same id. */
  readonly id: string;
  readonly openerId: string | undefined;
  readonly main: FrameDriver;
  readonly input: InputDriver;
  /** Resolves once the context's settings hold in the tab, or it has failed or closed. */
  readonly ready: Promise<void>;
  /** Resolves when the server has answered or the request has failed. The frame's events tell the rest. */
  navigate(url: string): Promise<NavigationStart>;
  reload(options: { bypassCache?: boolean }): Promise<unknown>;
  /** Starts going back (-1) or forward (1). Undefined if the history has no such entry. */
  traverse(direction: -1 | 1): Promise<{ url?: string } | undefined>;
  stopLoading(): void;
  bypassCache(bypass: boolean): void;
  activate(): void;
  /** Runs the user's code in the page's own world, as if after a click, and gives its awaited value as plain data. */
  evaluate(code: UserCode): Promise<Evaluated>;
  /**
   * As `evaluate`, but the browser stops the code before it can change anything, now or later. Undefined if it was
   * stopped, threw or gave a promise.
   */
  evaluateHarmlessly?(code: UserCode): Promise<Evaluated | undefined>;
  /** A PNG, which is empty if the browser could not draw it. */
  screenshot(request: PictureRequest): Promise<Buffer>;
  /** Until `stop`, a file chooser is not shown but passed to `opened`. */
  catchFileChoosers(opened: (chooser: FileChooser) => void): { ready: Promise<unknown>; stop(): void };
  /** Resolves once the tab has closed or failed. */
  close(): Promise<void>;

  /** For a browser in which only the front tab has the focus. It is called before each step that uses the tab. */
  comeToFront?(): Promise<void>;
  /** For a driver that saves time by not drawing the whole viewport until it must. True if it had not been drawn. */
  drawWhole?(): Promise<boolean>;
  /** Ends a script that is running. */
  interruptScript?(): void;
  bypassServiceWorker?(bypass: boolean): Promise<unknown>;
  clearHistory?(): void;
  /** For the recorder. Returns a function that stops it. */
  watchPerson?(events: PersonEvents): () => void;
  /** Keeps the whole viewport in sight in the tab's window. Our own input misses until the returned function is called. */
  fitWindow?(): Promise<() => Promise<unknown>>;
  /** The place of the current page in the tab's history, from 0. */
  historyIndex?(): Promise<number>;
  readonly screencast?: Screencast;
  /** The browser's own protocol, which only users' verbs use. */
  readonly protocol?: RawProtocol;
}

/** What happens to a tab from outside its page, whether a person or snapref does it. */
export interface PersonEvents {
  /** The top frame begins a navigation that no document asked for. With `history`, a script may have asked all the same. */
  navigating(how: "address" | "reload" | "history", url: string): void;
  /** The top frame has another address or document, whoever asked for that. */
  arrived(): void;
  asking(dialog: Pick<DialogDriver, "type" | "message">): void;
  /** The tab's dialog was answered. */
  answered(accepted: boolean, text: string): void;
  choosing(chooser: FileChooser): void;
}

export interface TabEvents {
  frames: FrameEvents;
  dialogOpened(dialog: DialogDriver): void;
  /** `dismissedIn` is the frame whose dialog was answered with no. */
  dialogClosed(dismissedIn?: string): void;
  /** The page asked for files. Not every driver can tell. */
  chooserOpened(): void;
  /** `frameId` is of the document that it comes from, if that is still known. */
  reported(text: string, frameId?: string): void;
  /** The tab is of no more use, but has not closed: it crashed, or the browser is gone. */
  failed(reason: SnaprefError): void;
  closed(): void;
}

/** Events about a frame that is not attached are ignored. */
export interface FrameEvents {
  /** May come again for a frame that is known. `url` is of a document that was there before the driver was. */
  attached(frame: FrameDriver, url?: string): void;
  /** Comes for each of its descendants too, and for the children of a document that is replaced. */
  detached(frameId: string): void;
  /** The page asked for a navigation, which may never start. Not every driver can tell. */
  navigationRequested(frameId: string, url: string): void;
  /** Without `url`, it is the navigation that was requested. */
  navigationStarted(frameId: string, url?: string): void;
  /** If a navigation has started and not committed, it never will. */
  navigationEnded(frameId: string): void;
  committed(frameId: string, document: LoadedDocument): void;
  navigatedWithinDocument(frameId: string, url: string): void;
  /** Our isolated world in the frame's document has begun, or has ended. */
  worldChanged(frameId: string, world: WorldDriver | undefined): void;
}

export interface FrameDriver {
  readonly id: string;
  readonly parentId: string | undefined;
  /** It may be in another process than the top frame, and so can hang while the rest of the tab answers. */
  readonly isSeparate: boolean;
  /** Makes our world in a document that has none, which `worldChanged` then announces. */
  openWorld(): Promise<unknown>;
  /** Runs statements in the page's own world, if it has one, and awaits their last value. Gives what they threw. */
  runInPage(source: string): Promise<Thrown | undefined>;
  /** Dispatches an event of this type on each element that has a click listener, before any later call runs. */
  markClickListeners?(eventType: string): void;
}

/** Our isolated world in one document. `source` is a function, and its arguments are plain data. */
export interface WorldDriver {
  /** No other document in this browser has the same. */
  readonly id: string;
  /** The function returns a text or nothing, or a promise of that. */
  call(source: string, args: unknown[]): Promise<Outcome<string | undefined>>;
  /** The function returns an element or nothing. */
  element(source: string, args: unknown[]): Promise<ElementDriver | undefined>;
  /** The function returns a `File`. Gives its path on the browser's machine, if it has one. */
  filePath?(source: string, args: unknown[]): Promise<string | undefined>;
  /** The element that holds a child frame. */
  frameElement(frameId: string): Promise<ElementDriver | undefined>;
}

/** The browser's hold on an element, for the few things that a script cannot do or find by itself. */
export interface ElementDriver {
  /** As a world's `call`, with the element as the first argument. */
  call(source: string, args: unknown[]): Promise<Outcome<string | undefined>>;
  /** Calls a function in the page's own world, with the element as `this`. */
  callInPage(source: string): Promise<unknown>;
  /** One or more paths on the browser's machine. */
  setFiles(paths: string[]): Promise<unknown>;
  /** The types of the events that the page listens for on this very element. */
  listenerTypes?(): Promise<string[]>;
  release(): void;
}

export interface Thrown {
  /** Such as `SyntaxError`. */
  name?: string;
  text: string;
}

export type Outcome<T> = { value: T; thrown?: undefined } | { thrown: Thrown };

/** `isFalsy` is set for a value that became a text on its way, as NaN does. */
export type Evaluated = Outcome<unknown> & { isFalsy?: boolean };

export interface UserCode {
  source: string;
  /** By default it runs in the top frame. */
  frameId?: string;
  /** `source` uses `await` outside a function. */
  hasTopLevelAwait?: boolean;
  /** If the value is a function with exactly this text, it is called with the expression `leading`, if any, and `argument`. */
  callIf?: { text: string; argument: unknown; leading?: string };
}

export interface NavigationStart {
  /** The document that will commit. Undefined for a navigation within the document. */
  documentId?: string;
  failure?: NetworkFailure;
  isDownload?: boolean;
}

export interface LoadedDocument {
  id: string;
  url: string;
  origin: string;
  /** It is the browser's error page for `url`. */
  unreachable: boolean;
}

export interface DialogDriver {
  type: "alert" | "confirm" | "prompt" | "beforeunload";
  message: string;
  defaultPrompt: string;
  answer(accept: boolean, text: string): Promise<unknown>;
}

export interface FileChooser {
  multiple: boolean;
  /** Undefined for a picker that has no input element. */
  input(): Promise<ElementDriver | undefined>;
}

export interface PictureRequest {
  /** In CSS pixels, from the top left corner of the whole document. */
  area: Point & { width: number; height: number };
  /** Where the viewport is, counted in the same way. */
  scroll: Point;
  /** The picture's pixels for each CSS pixel. */
  scale: number;
  beyondViewport: boolean;
}

/** Each picture is a JPEG of the viewport, in base64. */
export interface Screencast {
  /** Returns a function that stops it. */
  start(onPicture: (picture: string) => void): () => void;
  pictureNow(): Promise<string>;
}

export interface RawProtocol {
  send(method: string, params?: object): Promise<unknown>;
  /** As `send`, without waiting for the answer. */
  post(method: string, params?: object): void;
  /** Returns a function that removes the listener. */
  on(event: string, listener: (params: never) => void): () => void;
}
