// What other folders may use of base/.
export { isCi, isSwitchedOn } from "./ci.ts";
export {
  describeError,
  EnvironmentError,
  type ErrorClass,
  errorCode,
  type ErrorData,
  type ErrorDetails,
  type Meant,
  meantLines,
  messageOf,
  SnaprefError,
  type SourcePosition,
  type Warning,
} from "./errors.ts";
export { EXIT, exitCodeOf } from "./exit-codes.ts";
export { edited, editedBytes, rewriterOf, type TextEdit } from "./files/edit-text.ts";
export {
  fileError,
  isInside,
  moveToFreeName,
  renamePatiently,
  safeFileName,
  shownPath,
  unusedPath,
  writeWhole,
} from "./files/files.ts";
export { sizeOnDisk } from "./files/folder-size.ts";
export { ensureHomeFolder, homeError, homePath } from "./files/home.ts";
export { decodeText, encodeLike, LINE_ENDS, readText, withPlainLineEnds } from "./files/read-text.ts";
export { addTo, type Group, groupBy } from "./groups.ts";
export { hashOf } from "./hash.ts";
export { DEFAULT_LIMITS, limitError, type Limits } from "./limits.ts";
export { builtFile, PACKAGE_ROOT, VERSION } from "./package.ts";
export {
  entryOf,
  isMap,
  jsonIn,
  Leaf,
  listOf,
  mapEntries,
  mapLeaves,
  numberOf,
  type OneOrMore,
  someLeaf,
  textOf,
  withoutUnset,
} from "./plain-data.ts";
export { atExit } from "./process/at-exit.ts";
export { abandonedFolders, claimFolder, OWNER_FILE, removeClaimedFolder } from "./process/claimed-folder.ts";
export { withLock } from "./process/lock.ts";
export { type Owner, ownerOf, ownerState } from "./process/owner.ts";
export { shellWord } from "./process/shell-word.ts";
export { signalProcess } from "./process/signal.ts";
export {
  fieldsIn,
  learnCookie,
  learnCookies,
  learnCredentials,
  learnTokens,
  looksRandom,
} from "./secrets/credentials.ts";
export { isSecretName, namesAccount } from "./secrets/names.ts";
export { REDACTED, Redactor, type Span } from "./secrets/redactor.ts";
export { redactorForFile, redactorForLines, type SourceLine } from "./secrets/source-line.ts";
export { nearestName, unlikeness } from "./spelling.ts";
export { recordEvents, type TelemetryEvent } from "./telemetry.ts";
export {
  collapseSpace,
  count,
  cut,
  escapeRegExp,
  head,
  jsonLine,
  lettersAndDigits,
  quote,
  withoutIcons,
} from "./text.ts";
export { Batch } from "./time/batch.ts";
export { Deadline } from "./time/deadline.ts";
export { formatDuration, parseDuration } from "./time/duration.ts";
export { parseTime } from "./time/iso-time.ts";
export { type Look, poll, Unmet } from "./time/poll.ts";
export { Queue } from "./time/queue.ts";
export { Signal } from "./time/signal.ts";
export { matchWithin, SLOW_PATTERN_HINT } from "./time/slow-pattern.ts";
export { Stopwatch } from "./time/stopwatch.ts";
