// The user's JavaScript, run in the page's own world.
import { Script } from "node:vm";
import { type Deadline, SnaprefError, Unmet } from "../../base/index.ts";
import { isGone } from "../driver/errors.ts";
import type { Evaluated, Thrown, UserCode } from "../driver/tab.ts";
import { deliver } from "../input/delivery.ts";
import type { Frame } from "../model/frame.ts";
import { isNotReady, type NotReady } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import type { ElementHandle } from "../model/world.ts";
import { withElement } from "../targets/element.ts";
import type { Query } from "../targets/query.ts";
import { ADD_STAND_INS, REMOVE_STAND_INS, withStandIns } from "./stand-ins.ts";

/** Where the page's own world finds the element of a target, while the code runs. */
const LENT_KEY = '"snapref.element"';
const LENT = `globalThis[${LENT_KEY}]`;

export function compiles(source: string): boolean {
  try {
    return Boolean(new Script(source));
  } catch {
    return false;
  }
}

/** The code may be an expression, statements whose last value counts, or a function's body. Any may use `await`. */
function wrap(js: string, args: unknown, hasElement: boolean): UserCode {
  // Written as a literal, since the page may have replaced JSON.parse.
  const value = JSON.stringify(args ?? null).replaceAll('"__proto__":', '["__proto__"]:');
  const bound = (args === undefined ? "" : `const args = ${value};`) + (hasElement ? `const element = ${LENT};` : "");
  const asExpression = `(async () => { ${bound} return (${js.replace(/[\s;]+$/, "")}\n) })()`;
  if (!/^\s*(async\s+)?(function\s*\*?\s*[\w$]|class\s)/.test(js) && compiles(asExpression))
    return { source: asExpression };
  const asBlock = `{ ${bound} ${js}\n}`;
  // In a plain block, `await (x)` would compile as a call.
  if (compiles(asBlock.replace(/(?<![\w$.#])await(?=\s*[([])/g, "await void"))) return { source: asBlock };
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

interface Result {
  value: unknown;
  /** Plain data cannot say this of NaN and 0n. */
  isFalsy?: boolean;
  /** The code threw or lost its page, which may be otherwise a moment later. */
  error?: SnaprefError;
}

function codeOf(js: string, args: unknown, frameId: string | undefined): UserCode {
  // A function written as the whole code is meant to be called.
  const callIf = { text: js.trim().replace(/;$/, ""), argument: args, leading: frameId && LENT };
  return { ...wrap(js, args, frameId !== undefined), callIf, frameId };
}

/** Undefined if the browser cannot vouch that the code changes nothing, and then none of it has had an effect. */
async function runHarmlessly(page: Page, { js, args }: Evaluation, frame?: Frame): Promise<Evaluated | undefined> {
  // A promise could act after the browser has stopped watching. A function that awaits nothing needs none.
  const plain = js.replace(/^\s*async\s*(?=\([\w\s,]*\)\s*=>)/, "");
  // Inside a text or a comment, anything compiles.
  const isCodeAt = (at: number): boolean =>
    !compiles(wrap(`${plain.slice(0, at)}@${plain.slice(at)}`, undefined, false).source);
  if ([...plain.matchAll(/\b(async|await)\b/g)].some(({ index }) => isCodeAt(index))) return undefined;
  const reading = withStandIns(plain, isCodeAt);
  const code = codeOf(reading, args, frame?.id);
  const { driver } = frame ?? page.main;
  try {
    if (reading !== plain) await driver.runInPage(ADD_STAND_INS);
    return await page.driver.evaluateHarmlessly?.({ ...code, source: code.source.replace(/^\(async /, "(") });
  } finally {
    if (reading !== plain) driver.runInPage(REMOVE_STAND_INS).catch(() => {});
  }
}

async function runOnce(page: Page, evaluation: Evaluation, deadline: Deadline, frame?: Frame): Promise<Result> {
  const { js, args, onHarmless } = evaluation;
  let result: Result = { value: null };
  await deliver(page, deadline, async () => {
    deadline.waitingFor("the JavaScript's result");
    try {
      // This is the run itself and no trial, so the page cannot change between the proof and the result.
      const harmless = onHarmless && (await runHarmlessly(page, evaluation, frame));
      if (harmless) onHarmless();
      deadline.throwIfEnded();
      const outcome = harmless ?? (await page.driver.evaluate(codeOf(js, args, frame?.id)));
      result = outcome.thrown ? { value: null, error: codeError(page, outcome.thrown, js) } : outcome;
    } catch (error) {
      if (!isGone(error) || page.isClosed) throw error;
      result.error = new SnaprefError("product", "the page was left before the JavaScript had its result");
    }
  });
  return result;
}

async function runOn(element: ElementHandle, evaluation: Evaluation, deadline: Deadline): Promise<Result | NotReady> {
  const { frame } = element.world;
  const { page, driver } = frame;
  const held = await element.world.element(element.node);
  if (!held) return { notReady: "was removed from the page", gone: true };
  try {
    await page.context.dialogs.unblocked(() =>
      held.callInPage(
        `function() { Object.defineProperty(globalThis, ${LENT_KEY}, { value: this, configurable: true }) }`,
      ),
    );
    return await runOnce(page, evaluation, deadline, frame);
  } finally {
    held.release();
    driver.runInPage(`delete ${LENT}`).catch(() => {});
  }
}

/** The awaited result as plain data. Code that opens a dialog gives null at once. */
export async function evaluate(
  page: Page,
  js: string,
  args: unknown,
  deadline: Deadline,
  onHarmless?: () => void,
): Promise<unknown> {
  await retry(page, deadline, "the page", () => Promise.resolve());
  const { value, error } = await runOnce(page, { js, args, onHarmless }, deadline);
  if (error) throw error;
  return value;
}

export interface Evaluation {
  js: string;
  args: unknown;
  target?: Query;
  /** Called if the browser can vouch that the code changed nothing. */
  onHarmless?: () => void;
  /** Says why the code must run again. Without this, it runs once. */
  until?: (value: unknown, isFalsy: boolean) => Promise<Unmet | undefined>;
}

/** As `evaluate`, on an element or again and again. */
export async function evaluateUntil(page: Page, evaluation: Evaluation, deadline: Deadline): Promise<unknown> {
  const { target, until } = evaluation;
  const judged = async (result: Result): Promise<Result | Unmet> => {
    const { value, isFalsy = false, error } = result;
    if (error && (!until || error.errorClass === "usage")) throw error;
    return error ? new Unmet(() => error) : ((await until?.(value, isFalsy)) ?? result);
  };
  const goal = "to give the expected result";
  const { value } = await (target
    ? withElement(page, target, deadline, { waitingTo: until ? goal : "to be visible" }, async (element) => {
        const result = await runOn(element, evaluation, deadline);
        return isNotReady(result) ? result : judged(result);
      })
    : retry(page, deadline, `the JavaScript ${goal}`, async () => judged(await runOnce(page, evaluation, deadline))));
  return value;
}
