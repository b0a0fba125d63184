// The recorder's code in a document. It runs in our isolated world, and only while a person is being recorded.
import {
  HISTORY_EVENT,
  RECORDING_NAME,
  type RecordingApi,
  type RecordingObjects,
} from "../../recording/recording-api.ts";
import { newLook } from "../dom/look.ts";
import { useTestIdAttribute } from "../targets/test-id.ts";
import { followChanges, stopFollowingChanges, surveyIfDue } from "./changes.ts";
import { check } from "./checks.ts";
import { fileOfStep, watchFiles } from "./choices.ts";
import { CHANGE_LISTENERS, HANDLERS, onAnyEvent } from "./events.ts";
import { tellWordsSoon } from "./frame-words.ts";
import { hitOf } from "./seen.ts";
import { announce, settle, tell } from "./steps.ts";
import * as toolbar from "./toolbar/toolbar.ts";
import { endEdit, fieldOfStep } from "./typing.ts";

/** A listener that may cancel these would slow the page's scrolling. */
const PASSIVE = new Set(["wheel", "scroll"]);

let listening: AbortController | undefined;

function handle(event: Event): void {
  newLook();
  if (event.isTrusted && toolbar.takes(event)) return;
  const hit = hitOf(event);
  const handler = HANDLERS[event.type as keyof WindowEventMap] as ((event: Event, hit: Element) => void) | undefined;
  if (event.isTrusted && hit) handler?.(event, hit);
  onAnyEvent(event, hit);
}

function onEvent(event: Event): void {
  try {
    handle(event);
  } catch (thrown) {
    tell({ failed: String(thrown) });
  }
}

const onHistory = (): void => tell({ scriptedHistory: true });

function interrupt(): void {
  newLook();
  settle();
  endEdit();
  announce(undefined);
}

const api: RecordingApi & RecordingObjects<Element, File> = {
  start(options) {
    if (options.testIdAttribute) useTestIdAttribute(options.testIdAttribute);
    const { signal } = (listening ??= new AbortController());
    const types = [...Object.keys(HANDLERS), "scroll", "pagehide", ...(options.toolbar ? toolbar.EVENTS : [])];
    for (const type of types) addEventListener(type, onEvent, { capture: true, passive: PASSIVE.has(type), signal });
    addEventListener(HISTORY_EVENT, onHistory, { signal });
    addEventListener("DOMContentLoaded", tellWordsSoon, { signal });
    tellWordsSoon();
    newLook();
    followChanges({
      ...CHANGE_LISTENERS,
      mutated(records) {
        CHANGE_LISTENERS.mutated(records);
        toolbar.stayOnTop(records);
        tellWordsSoon();
        // `document.open()` removes every listener.
        if (records.some(({ target }) => target === document)) api.start(options);
      },
    });
  },
  interrupt,
  stop() {
    interrupt();
    listening?.abort();
    listening = undefined;
    stopFollowingChanges();
    toolbar.hide();
  },
  showToolbar: toolbar.show,
  say: toolbar.say,
  copy: toolbar.copy,
  check(kind, element) {
    newLook();
    surveyIfDue();
    settle();
    return check(kind, element);
  },
  watchFiles(input) {
    newLook();
    if (input instanceof HTMLInputElement) watchFiles(input);
  },
  file: fileOfStep,
  field: fieldOfStep,
};

Reflect.set(globalThis, RECORDING_NAME, api);
