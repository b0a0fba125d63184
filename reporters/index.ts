// What other folders may use of reporters/.
export {
  type PauseEvent,
  type Report,
  type Reporter,
  REPORTER_NAMES,
  type ReporterName,
  type RunInfo,
  type StepEvent,
  testId,
  type TestInfo,
  type TestResult,
  type TestStatus,
} from "./events.ts";
export { HTML_FILE, writeHtmlReport } from "./html/reporter.ts";
export { REPORT_FILE } from "./json.ts";
export { OutputFolder, writtenInto } from "./output-folder.ts";
export { withOutputLock } from "./output-lock.ts";
export { readReport } from "./read-report.ts";
export { createReporters, type Reporters } from "./reporters.ts";
export {
  blamesMachine,
  errorsIn,
  errorsOf,
  passedOnlyWithoutFast,
  titleOf,
  verdictOf,
  withEachRuntimeOnce,
} from "./results.ts";
export { errorLines, formatErrors } from "./terminal/error.ts";
export { circumstanceLines, commandLines, type FailureStyle, stepLine } from "./terminal/failure.ts";
export { pauseCommandLines, pauseLines, resumedLines } from "./terminal/paused.ts";
export { problemBlocks, resultLines, summaryLines } from "./terminal/run-lines.ts";
export { type Colors, colorsFor, fit, labelled, NO_COLORS, printable, withoutCiCommands } from "./terminal/text.ts";
export { chooseStep, type TraceChoice } from "./trace/choose.ts";
export { momentOf, type TraceMoment } from "./trace/moment.ts";
export { outlineOfRecorded } from "./trace/outline.ts";
export { readTrace } from "./trace/read.ts";
export { momentText } from "./trace/text.ts";
