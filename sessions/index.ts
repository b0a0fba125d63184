// What other folders may use of sessions/.
export { callHolder, callSession, settledRecord } from "./client/client.ts";
export { type Closed, closeSession } from "./client/close.ts";
export { type OpenedSession, type OpenOptions, openSession } from "./client/open.ts";
export {
  type Caller,
  type Failure,
  OWN_GRANTS,
  type ScriptOutcome,
  type StepOutcome,
  type TestState,
  toFailure,
} from "./client/protocol.ts";
export { type Exported, type ExportOptions, exportSession, NO_ASSERTION, type SessionLine } from "./export/export.ts";
export { Journal, type JournalData, type RecordedStep } from "./export/journal.ts";
export { stepText } from "./export/playbook-text.ts";
export { type ServedSession, serveSession } from "./holder/serve.ts";
export { Turns } from "./holder/turns.ts";
export { type CallerLine, type HeldSession, OPERATIONS } from "./operations/operations.ts";
export { runForAgent, runShown } from "./operations/step-outcome.ts";
export { codegen } from "./recorder/codegen.ts";
export { RecordedFile } from "./recorder/recorded-file.ts";
export { Recorder, type RecorderOptions } from "./recorder/recorder.ts";
export { collectGarbage } from "./store/gc.ts";
export { checkSessionName, isSessionName } from "./store/name.ts";
export { placeOf } from "./store/places.ts";
export { isHeld, listSessions, readRecord, type SessionRecord } from "./store/record.ts";
export { isListening, newSocketPath, onMessage, removeSocket, sendMessage } from "./store/socket.ts";
