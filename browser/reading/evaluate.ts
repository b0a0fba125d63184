// The user's JavaScript, run in the page's own world.
import { Script } from "node:vm";
import type { Protocol } from "devtools-protocol";
import type { Deadline } from "../../base/time/deadline.ts";
import { SnaprefError } from "../../base/errors.ts";
import { isGone } from "../cdp/session.ts";
import { deliver } from "../input/delivery.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import { exceptionText } from "../model/world.ts";

const OBJECT_GROUP = "snapref-eval";

export function compiles(source: string): boolean {
  try {
    return Boolean(new Script(source));
  } catch {
    return false;
  }
}

/** The code may be an expression, statements whose last value counts, or a function's body. Any may use `await`. */
function wrap(js: string, args: unknown): { expression: string; replMode?: boolean } {
  // Written as a literal, since the page may have replaced JSON.parse.
  const value = JSON.stringify(args ?? null).replaceAll('"__proto__":', '["__proto__"]:');
  const bound = args === undefined ? "" : `const args = ${value};`;
  const asExpression = `(async () => { ${bound} return (${js.replace(/[\s;]+$/, "")}\n) })()`;
  if (!/^\s*(async\s+)?(function\s*\*?\s*[\w$]|class\s)/.test(js) && compiles(asExpression))
    return { expression: asExpression };
  const asBlock = `{ ${bound} ${js}\n}`;
  if (compiles(asBlock)) return { expression: asBlock };
  const asBody = `(async () => { ${bound} ${js}\n})()`;
  // REPL mode allows `await` and still gives the last statement's value.
  return /\breturn\b/.test(js) && compiles(asBody) ? { expression: asBody } : { expression: asBlock, replMode: true };
}

function thrown({ context }: Page, details: Protocol.Runtime.ExceptionDetails, js: string): SnaprefError {
  const text = context.show(exceptionText(details).replace(/\n\s+at <anonymous>.*/g, ""), 2000);
  const isSyntax = details.exception?.className === "SyntaxError" && !compiles(`(async () => { ${js}\n})`);
  return isSyntax
    ? new SnaprefError("usage", `the JavaScript is not valid: ${text}`)
    : new SnaprefError("product", `the JavaScript threw ${text}`);
}

async function plainValue(
  page: Page,
  result: Protocol.Runtime.RemoteObject,
  js: string,
  args: unknown,
): Promise<unknown> {
  const { objectId, unserializableValue } = result;
  if (objectId === undefined)
    return unserializableValue === "-0" ? 0 : (unserializableValue?.replace(/n$/, "") ?? result.value ?? null);
  if (result.subtype === "node" || result.subtype === "error" || result.type === "symbol") return result.description;
  const call = (functionDeclaration: string, returnByValue = false): Promise<Protocol.Runtime.CallFunctionOnResponse> =>
    page.session.send("Runtime.callFunctionOn", {
      objectId,
      functionDeclaration,
      arguments: [{ value: args }],
      awaitPromise: true,
      returnByValue,
    });
  // A function written as the whole code is meant to be called.
  const isCalled = result.type === "function" && result.description?.trim() === js.trim().replace(/;$/, "");
  if (isCalled || result.subtype === "promise") {
    const settled = await call(isCalled ? "function(args) { return this(args) }" : "function() { return this }");
    if (settled.exceptionDetails) throw thrown(page, settled.exceptionDetails, js);
    return plainValue(page, settled.result, "", args);
  }
  const json = await call("function() { return JSON.stringify(this) }");
  if (!json.exceptionDetails) return typeof json.result.value === "string" ? JSON.parse(json.result.value) : null;
  // The value has a cycle, or the page has replaced JSON.
  return (await call("function() { return this }", true).catch(() => undefined))?.result.value ?? result.description;
}

/** The awaited result as plain data. Code that opens a dialog gives null at once. */
export async function evaluate(page: Page, js: string, args: unknown, deadline: Deadline): Promise<unknown> {
  await retry(page, deadline, "the page", () => Promise.resolve());
  let value: unknown = null;
  await deliver(page, deadline, async () => {
    deadline.waitingFor("the JavaScript's result");
    try {
      const request = { ...wrap(js, args), awaitPromise: true, userGesture: true, objectGroup: OBJECT_GROUP };
      const { result, exceptionDetails } = await page.session
        .send("Runtime.evaluate", request)
        .catch((error: unknown) => {
          throw isGone(error) && !page.isClosed
            ? new SnaprefError("product", "the page was left before the JavaScript had its result")
            : error;
        });
      if (exceptionDetails) throw thrown(page, exceptionDetails, js);
      value = await plainValue(page, result, js, args);
    } finally {
      page.session.post("Runtime.releaseObjectGroup", { objectGroup: OBJECT_GROUP });
    }
  });
  return value;
}
