// What other folders may use of browser/.
export { clipboardText } from "./clipboard/clipboard-api.ts";
export { clipboardNow } from "./clipboard/offering.ts";
export { browserAt, connectTo } from "./connect.ts";
export type { LoadedScript, ScriptCounts } from "./driver/coverage.ts";
export type { PersonEvents } from "./driver/tab.ts";
export {
  type Ability,
  BROWSER_NAMES,
  type BrowserName,
  CHROMIUM_ONLY,
  notInFirefox,
  PRODUCTS,
  requireAbility,
  unsupported,
} from "./driver/abilities.ts";
export { insertText } from "./input/text/entry.ts";
export type { Button, Key } from "./driver/input.ts";
export type { FileChooser } from "./driver/tab.ts";
export type { PausedRequest, WholeAnswer } from "./driver/network.ts";
export { lackedBy } from "./emulation/emulation.ts";
export { emulationProblem } from "./emulation/rules.ts";
export {
  type ConsoleEntry,
  type ElementSummary,
  isFailedRequest,
  LONGEST_SHOWN_URL,
  type PageEvidence,
  type RequestEntry,
  STEP_REQUEST,
} from "./evidence/evidence.ts";
export * as checking from "./input/checking.ts";
export { deliver, withNavigation } from "./input/delivery.ts";
export { drag } from "./input/dragging.ts";
export { dropFiles } from "./input/dropping.ts";
export { heldIn, keyDown, keyUp, letGo, withModifiers, withoutModifiers } from "./input/held-keys.ts";
export { parseChord } from "./input/keys.ts";
export { checkFiles } from "./input/local-files.ts";
export { mouseDown, mouseUp, moveMouse } from "./input/mouse.ts";
export { click } from "./input/pointer.ts";
export * as pointer from "./input/pointer.ts";
export * as pressing from "./input/pressing.ts";
export { scrollBy, scrollIntoView, scrollUntil } from "./input/scrolling.ts";
export * as selecting from "./input/selecting.ts";
export { paste } from "./input/text/pasting.ts";
export * as typing from "./input/text/typing.ts";
export { setFiles, upload } from "./input/uploading.ts";
export { type BrowserProcess, launchBrowser, type LaunchOptions } from "./launch/launch.ts";
export { clearRemains, type Remains } from "./launch/remains.ts";
export { runsWithoutSandbox, whySandboxIsOff } from "./launch/sandbox.ts";
export { abandonedProfiles, createTemporaryProfile, removeTemporaryProfile } from "./launch/temporary-profile.ts";
export { Browser } from "./model/browser.ts";
export { BrowserContext } from "./model/context.ts";
export { unlessDialog } from "./model/dialogs.ts";
export type { Frame } from "./model/frame.ts";
export * as tab from "./model/navigation.ts";
export { reload } from "./model/navigation.ts";
export type { ContextOptions, Cookie, Emulation, OriginStorage, StorageState, StoredItem } from "./model/options.ts";
export {
  type CallOf,
  type DropDownOption,
  type DurableTarget,
  type Rect,
  type ElementMethod,
  type ElementState,
  isNotReady,
  type PageNews,
  type Point,
  type Reading,
} from "./model/page-api.ts";
export { Page } from "./model/page.ts";
export { awaitReadyTarget, retry } from "./model/retry.ts";
export { unblock } from "./model/unblock.ts";
export { type AnswerOf, type ElementHandle, keyOf } from "./model/world.ts";
export { describeFile, type DownloadedFile } from "./network/downloads.ts";
export { headerProblem, isHeaderName, isRedirect, lowerCased, withoutTransport } from "./network/headers.ts";
export {
  accessHeaders,
  headersFor,
  httpAt,
  type HttpSettings,
  learnHttpSecrets,
  sendsAnything,
} from "./network/http-access.ts";
export { holdsPart, type Mock } from "./network/mocks.ts";
export { readProxy } from "./network/proxy-settings.ts";
export { httpRequest } from "./network/http-request.ts";
export {
  addressKind,
  hostOf,
  isLocalhost,
  isWithin,
  normalOrigins,
  originError,
  originRefusal,
  type OriginRules,
  type Refusal,
  refuseUrl,
  schemeRefusal,
} from "./network/origins.ts";
export { type FilteringProxy, type Onward, startProxy } from "./network/proxy.ts";
export type { LoggedRequest } from "./network/request-log.ts";
export { urlGlob } from "./network/url-glob.ts";
export { Camera } from "./pictures/camera.ts";
export { Encoder, evenSize, saveAsMp4, type Size } from "./pictures/encode.ts";
export { Film } from "./pictures/film.ts";
export { type FrameRequest, type Screen, type Theme, THEMES } from "./pictures/framing-api.ts";
export { drawFrames } from "./pictures/framing.ts";
export { screenshot, type Screenshot } from "./pictures/screenshot.ts";
export { audit } from "./reading/accessibility.ts";
export { compiles, evaluate, evaluateUntil } from "./reading/evaluate.ts";
export { outlineOf } from "./reading/outline.ts";
export { IN_PAGE, LINE_STATES, LINE_TEXTS, type LineDetails } from "./targets/line.ts";
export { shortenedTexts, type Snapshot, type SnapshotElement, takeSnapshot } from "./reading/snapshot.ts";
export type { CheckKind, PageStep, RecordingReport, Seen, ToolbarState } from "./recording/recording-api.ts";
export { RecordingScript, unlessStuck } from "./recording/recording-script.ts";
export { BUTTONS, checkBrowser } from "./runtimes/acceptance.ts";
export { benchmarkRuntime } from "./runtimes/benchmark.ts";
export { installRuntime } from "./runtimes/install.ts";
export {
  browserOf,
  fileState,
  type InstalledRuntime,
  installedRuntimes,
  RUNTIME_KINDS,
  type RuntimeKind,
} from "./runtimes/manifest.ts";
export { removeRuntime, surplusRuntimes } from "./runtimes/prune.ts";
export { type ResolvedRuntime, resolveRuntime, RUNTIME_CHOICES } from "./runtimes/resolve.ts";
export { installMissingLibraries } from "./runtimes/system-packages.ts";
export { verifyRuntime } from "./runtimes/verify.ts";
export { isBrowserVersion, type Pin, pinOf, pinTo, satisfies, VERSION_HINT } from "./runtimes/versions.ts";
export { restoreSessionCookies } from "./storage/session-cookies.ts";
export { describeQuery } from "./targets/describe-query.ts";
export { type Picker, PICKER_NAME } from "./model/picker-api.ts";
export { provenTarget } from "./targets/proven.ts";
export { durableTarget } from "./targets/durable.ts";
export { summarize, withAnswer, withElement } from "./targets/element.ts";
export { listElements, missing } from "./targets/explain.ts";
export { boxesOnScreen, pointedAt, screenOf } from "./targets/pointing.ts";
export { askAbout, askAllFrames } from "./targets/frames.ts";
export { basisOfCss, basisOfLine } from "./targets/lasting.ts";
export { locate } from "./targets/locate.ts";
export {
  holdsRef,
  INNER_KEYS,
  type Query,
  REF_PATTERN,
  ROLES,
  STATE_KEYS,
  type TextPattern,
  withInnerTargets,
} from "./targets/query.ts";
export type { Sighting } from "./targets/sighting-api.ts";
export { followTargets, sight, type SightedElement, sightLike, type TargetFollower } from "./targets/sightings.ts";
export { beforeAiming } from "./targets/obstacles.ts";

export { incomplete, isVisible, waitUntilHidden, waitUntilVisible } from "./targets/visibility.ts";
export { type Answer, answerHeader, Answers } from "./trace/answers.ts";
export { type DocumentState, PageHistory, type PageState, type RecordedParts } from "./trace/page-history.ts";
export {
  type DocumentPart,
  type ElementLook,
  type ElementPart,
  NAMESPACES,
  type Part,
  PSEUDO_CLASSES,
  type RootPart,
  type SheetPart,
} from "./trace/parts.ts";
export { type StepWatcher, watchStep } from "./trace/step-watch.ts";
export { type WorkWait, WorkWaiter } from "./work/waiter.ts";
export type { Waited } from "./work/work-api.ts";
export { type Exchange, exchangeOf, LONGEST_SHOWN_BODY } from "./evidence/exchange.ts";
export { failAmbiguousAtRest } from "./targets/rest.ts";
export { scheduleOwnThreadAsBatch } from "./launch/batch.ts";
