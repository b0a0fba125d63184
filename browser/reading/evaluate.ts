// The user's JavaScript, run in the page's own world.
import { Script } from "node:vm";
import { type Deadline, SnaprefError } from "../../base/index.ts";
import { isGone } from "../driver/errors.ts";
import type { Thrown, UserCode } from "../driver/tab.ts";
import { deliver } from "../input/delivery.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";

export function compiles(source: string): boolean {
  try {
    return Boolean(new Script(source));
  } catch {
    return false;
  }
}

/** The code may be an expression, statements whose last value counts, or a function's body. Any may use `await`. */
function wrap(js: string, args: unknown): UserCode {
  // Written as a literal, since the page may have replaced JSON.parse.
  const value = JSON.stringify(args ?? null).replaceAll('"__proto__":', '["__proto__"]:');
  const bound = args === undefined ? "" : `const args = ${value};`;
  const asExpression = `(async () => { ${bound} return (${js.replace(/[\s;]+$/, "")}\n) })()`;
  if (!/^\s*(async\s+)?(function\s*\*?\s*[\w$]|class\s)/.test(js) && compiles(asExpression))
    return { source: asExpression };
  const asBlock = `{ ${bound} ${js}\n}`;
  if (compiles(asBlock)) return { source: asBlock };
  const asBody = `(async () => { ${bound} ${js}\n})()`;
  return /\breturn\b/.test(js) && compiles(asBody) ? { source: asBody } : { source: asBlock, hasTopLevelAwait: true };
}

function codeError({ context }: Page, thrown: Thrown, js: string): SnaprefError {
  const text = context.show(thrown.text.replace(/\n\s+at <anonymous>.*/g, ""), 2000);
  const isSyntax = thrown.name === "SyntaxError" && !compiles(`(async () => { ${js}\n})`);
  return isSyntax
    ? new SnaprefError("usage", `the JavaScript is not valid: ${text}`)
    : new SnaprefError("product", `the JavaScript threw ${text}`);
}

/** The awaited result as plain data. Code that opens a dialog gives null at once. */
export async function evaluate(page: Page, js: string, args: unknown, deadline: Deadline): Promise<unknown> {
  await retry(page, deadline, "the page", () => Promise.resolve());
  let value: unknown = null;
  await deliver(page, deadline, async () => {
    deadline.waitingFor("the JavaScript's result");
    // A function written as the whole code is meant to be called.
    const callIf = { text: js.trim().replace(/;$/, ""), argument: args };
    const outcome = await page.driver.evaluate({ ...wrap(js, args), callIf }).catch((error: unknown) => {
      throw isGone(error) && !page.isClosed
        ? new SnaprefError("product", "the page was left before the JavaScript had its result")
        : error;
    });
    if (outcome.thrown) throw codeError(page, outcome.thrown, js);
    value = outcome.value;
  });
  return value;
}
