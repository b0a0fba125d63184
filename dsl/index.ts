// What other folders may use of dsl/.
export type { Program } from "./attempt/program.ts";
export type { PausedTest, Pausing } from "./attempt/paused-test.ts";
export { runPlaybook } from "./attempt/run-playbook.ts";
export { httpBeforeRun } from "./attempt/start-variables.ts";
export { type Call, type CallOptions, createCall } from "./engine/call.ts";
export type { Observer, Outcome, ReadyStep } from "./engine/observer.ts";
export { awaitWork } from "./engine/page-work.ts";
export { recordFailure, runStep, runSteps } from "./engine/run-steps.ts";
export { Session } from "./engine/session.ts";
export type { QuarantinedFile, SessionSettings, StepConfig, StepFlags } from "./engine/settings.ts";
export { variablesReadBy } from "./engine/teardown.ts";
export { DEFAULT_TIMEOUT_MS, lookTimeout, scaled, testTimeout } from "./engine/timeouts.ts";
export { cannotGoOn, type Line } from "./engine/trail.ts";
export { readDataFile } from "./formats/read-data.ts";
export { withDetails } from "./formats/source-file.ts";
export { readSettings } from "./playbook/keys.ts";
export { httpOf, readHttp } from "./playbook/http.ts";
export { browserRefusals, playbookIn } from "./playbook/in-browser.ts";
export { layEmulation, layKey } from "./playbook/lay.ts";
export { maskQuotedSecrets } from "./playbook/load-error.ts";
export { loadPlaybookFile } from "./playbook/load.ts";
export { readConfigOverlays } from "./playbook/overlays.ts";
export { allSteps, type LoadedFile, type Playbook, type Step, stepsOf } from "./playbook/playbook.ts";
export { isDownload, PLAYBOOK_EXTENSION } from "./playbook/saved-files.ts";
export { mayLearnNames } from "./playbook/unset-secrets.ts";
export { confinedPath, type Grants, policyFor } from "./policy/grants.ts";
export { ALLOW_ALL, callerEnv, type Policy } from "./policy/policy.ts";
export { maskError, maskText } from "./results/masking.ts";
export { pathBelow, placeOf } from "./results/places.ts";
export { type Receipt, type ReceiptStep, toReceipt, toReceiptStep } from "./results/receipt.ts";
export { type Attachment, type AttemptResult, newRunId, type StepResult } from "./results/result.ts";
export { attemptEvents } from "./results/telemetry.ts";
export { describeWarning, noticesOf, onceEach, warningsOf } from "./results/warnings.ts";
export { coerce, coerceMap } from "./schema/coerce.ts";
export type { FieldKind, Fields, FieldSchema, FieldValues, Target } from "./schema/fields.ts";
export { type JsonSchema, type Schema, toJsonSchema } from "./schema/json-schema.ts";
export { hintForGuess } from "./schema/guesses.ts";
export { Mistake, type Path, suggestion, within } from "./schema/mistake.ts";
export { dottedName, shownValue, validate } from "./schema/validate.ts";
export type { StepContext, VerbContext } from "./step/context.ts";
export { checksAbsence } from "./step/absence.ts";
export { convertKinds } from "./step/convert.ts";
export { argumentsFromModel, AS_JSON, hasFreeKeys, isEmptyArgument, stepFromModel } from "./step/from-model.ts";
export { functionStep, readStep, readSteps } from "./step/read-step.ts";
export { stepTitle } from "./step/title.ts";
export { adoptVerb, userError, VerbRegistry } from "./step/registry.ts";
export {
  fieldsSchema,
  hasSelectorAlias,
  MATCHER_FIELDS,
  OPTION_FIELDS,
  writtenFieldsSchema,
} from "./step/step-keys.ts";
export { defineOwnVerb, defineVerb, type Effect, type Verb } from "./step/verb.ts";
export { parseSelector, parseTarget } from "./targets/parse.ts";
export { readPastedTarget, targetToPaste } from "./targets/pasted.ts";
export { writeTarget } from "./targets/write.ts";
export {
  type Content,
  CONTENT_SCHEME,
  type ContentId,
  type StoredDocument,
  type StoredElement,
  type StoredNode,
  type StoredPage,
  type StoredRoot,
  type StoredSheet,
  type Trace,
  TRACE_VERSION,
  type TraceConsoleEntry,
  type TracePage,
  type TraceRequest,
  type TraceStep,
} from "./trace/format.ts";
export {
  holdsVariable,
  NO_SUBSTITUTION,
  PLACEHOLDER,
  rootOf,
  type Substitution,
  variablesIn,
} from "./variables/substitution.ts";
export { type NewBaseline, newBaselineOf } from "./verbs/baselines/baseline.ts";
export { MASK } from "./verbs/common-fields.ts";
export { CORE_VERBS } from "./verbs/core.ts";
export { select, type } from "./verbs/forms.ts";
export { press } from "./verbs/keys.ts";
export { fetchPage, navigate, OPTIONAL_URL, pageAt, URL_FIELD } from "./verbs/navigation.ts";
export { screenshot } from "./verbs/pictures.ts";
export { click } from "./verbs/pointer.ts";
export { evalJs } from "./verbs/evaluate.ts";
export { consoleEntries, snapshot, text, wait } from "./verbs/reading.ts";
