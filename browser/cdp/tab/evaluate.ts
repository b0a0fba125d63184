import type { Protocol } from "devtools-protocol";
import { unlessGone } from "../../driver/errors.ts";
import type { Evaluated, UserCode } from "../../driver/tab.ts";
import type { CdpSession } from "../session.ts";
import { thrownBy } from "./world.ts";

const OBJECT_GROUP = "snapref-eval";

/** Watched code is slow, so what takes longer is stopped and left to an ordinary run. */
const HARMLESS_MS = 500;
const STOPPED: Evaluated = { thrown: { text: "it may change something" } };

type Answer = Protocol.Runtime.CallFunctionOnResponse;

async function plainOutcome(
  session: CdpSession,
  { result, exceptionDetails }: Answer,
  callIf?: UserCode["callIf"],
  harmless = false,
): Promise<Evaluated> {
  if (exceptionDetails) return { thrown: thrownBy(exceptionDetails) };
  const { objectId, unserializableValue, type, subtype, description } = result;
  if (objectId === undefined)
    return {
      value: unserializableValue === "-0" ? 0 : (unserializableValue?.replace(/n$/, "") ?? result.value ?? null),
      isFalsy: unserializableValue === "NaN" || unserializableValue === "0n",
    };
  if (subtype === "node" || subtype === "error" || type === "symbol") return { value: description };
  const call = (functionDeclaration: string, returnByValue = false): Promise<Answer> =>
    session.send("Runtime.callFunctionOn", {
      objectId,
      functionDeclaration,
      arguments: [{ value: callIf?.argument }],
      awaitPromise: !harmless,
      throwOnSideEffect: harmless,
      returnByValue,
    });
  if (callIf && type === "function" && description?.trim() === callIf.text)
    return plainOutcome(
      session,
      await call(`function(args) { return this(${callIf.leading ? `${callIf.leading}, ` : ""}args) }`),
      undefined,
      harmless,
    );
  if (harmless && (await call("function() { return !this.then }")).result.value !== true) return STOPPED;
  if (subtype === "promise") return plainOutcome(session, await call("function() { return this }"));
  const json = await call("function() { return JSON.stringify(this) }");
  if (!json.exceptionDetails)
    return { value: typeof json.result.value === "string" ? JSON.parse(json.result.value) : null };
  if (harmless) return STOPPED;
  // The value has a cycle, or the page has replaced JSON.
  return {
    value: (await call("function() { return this }", true).catch(() => undefined))?.result.value ?? description,
  };
}

export async function evaluate(session: CdpSession, code: UserCode, uniqueContextId?: string): Promise<Evaluated> {
  try {
    const answer = await session.send("Runtime.evaluate", {
      expression: code.source,
      uniqueContextId,
      // REPL mode allows `await` and still gives the last statement's value.
      replMode: code.hasTopLevelAwait,
      awaitPromise: true,
      userGesture: true,
      objectGroup: OBJECT_GROUP,
    });
    // The code has run. If it left the page, only its value is lost.
    return (await plainOutcome(session, answer, code.callIf).catch(unlessGone)) ?? { value: null };
  } finally {
    session.post("Runtime.releaseObjectGroup", { objectGroup: OBJECT_GROUP });
  }
}

export async function evaluateHarmlessly(
  session: CdpSession,
  code: UserCode,
  uniqueContextId?: string,
): Promise<Evaluated | undefined> {
  try {
    const answer = await session.send("Runtime.evaluate", {
      expression: code.source,
      uniqueContextId,
      throwOnSideEffect: true,
      timeout: HARMLESS_MS,
      silent: true,
      objectGroup: OBJECT_GROUP,
    });
    const outcome = await plainOutcome(session, answer, code.callIf, true);
    return outcome.thrown ? undefined : outcome;
  } catch {
    // Nothing has happened, and the ordinary run meets whatever is wrong.
    return undefined;
  } finally {
    session.post("Runtime.releaseObjectGroup", { objectGroup: OBJECT_GROUP });
  }
}
