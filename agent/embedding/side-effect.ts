import type { Query } from "../../browser/index.ts";
import {
  convertKinds,
  type Effect,
  type FieldKind,
  fieldsSchema,
  type ReadyStep,
  type Session,
} from "../../dsl/index.ts";

/** A step that is about to do more than read. Its secrets are masked. */
export interface SideEffect {
  runId: string;
  class: Effect;
  verb: string;
  /** Targets are parsed, and URLs and paths are absolute. */
  fields: Record<string, unknown>;
  /** The current tab's URL. */
  pageUrl: string;
  /** What the model was shown, when the target is a ref. */
  element?: { role: string; name: string };
}

/** The values of a step's fields of one kind. */
export function valuesOfKind({ verb, fields }: ReadyStep, kind: FieldKind): unknown[] {
  const values: unknown[] = [];
  convertKinds(fieldsSchema(verb), fields, { [kind]: (value: unknown) => values.push(value) });
  return values;
}

/** Undefined for a step that only reads. */
export function effectOf(ready: ReadyStep): Effect | undefined {
  const has = (kind: FieldKind): boolean => valuesOfKind(ready, kind).length > 0;
  if (has("code")) return "code";
  if (ready.grant === "drive") return ready.verb.effect ?? "interaction";
  return has("output-path") ? (ready.verb.effect ?? "write") : undefined;
}

export function describeSideEffect(runId: string, effect: Effect, ready: ReadyStep, session: Session): SideEffect {
  const { redactor } = session;
  const context = session.contexts.get(undefined);
  const ref = (ready.fields.target as Query | undefined)?.ref;
  const shown = ref === undefined ? undefined : context?.refs.identity(ref);
  const fields = convertKinds(fieldsSchema(ready.verb), ready.fields, { url: (url) => redactor.url(String(url)) });
  return {
    runId,
    class: effect,
    verb: ready.verb.name,
    fields: redactor.value(fields) as Record<string, unknown>,
    pageUrl: redactor.url(context?.currentPage?.url ?? "about:blank"),
    ...(shown && { element: { role: shown.role, name: redactor.text(shown.name) } }),
  };
}
