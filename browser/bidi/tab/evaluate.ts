import { Script } from "node:vm";
import type * as Bidi from "webdriver-bidi-protocol";
import { unlessGone } from "../../driver/errors.ts";
import type { Evaluated, UserCode } from "../../driver/tab.ts";
import type { BidiSession } from "../connection.ts";
import { asException, SHALLOW, thrownBy } from "./world.ts";

/** Gives JSON, or for what has none, the words that a console would show. */
const AS_JSON = `function() {
  if (this instanceof Error) return JSON.stringify(String(this));
  if (this instanceof Node) return JSON.stringify(this.nodeName.toLowerCase() + (this.id ? "#" + this.id : ""));
  try { return JSON.stringify(this) } catch { return JSON.stringify(Object.prototype.toString.call(this)) }
}`;

function compiles(source: string): boolean {
  try {
    return Boolean(new Script(source));
  } catch {
    return false;
  }
}

/** BiDi allows `await` only in a function, so the block becomes one that returns its last statement's value. */
function asAsyncFunction(block: string): string {
  const body = block.slice(1, -1).replace(/[\s;]+$/, "");
  const starts = [...body.matchAll(/[;}\n]/g)].map(({ index }) => index + 1);
  const candidates = starts.map((at) => `(async () => { ${body.slice(0, at)}; return (${body.slice(at)}\n) })()`);
  return candidates.find(compiles) ?? `(async () => ${block})()`;
}

export async function evaluate(session: BidiSession, context: string, code: UserCode): Promise<Evaluated> {
  const how = {
    target: { context },
    awaitPromise: true,
    userActivation: true,
    resultOwnership: "root",
    serializationOptions: SHALLOW,
  } as const;
  const handles: string[] = [];

  async function plain(answer: Bidi.Script.EvaluateResult, callIf?: UserCode["callIf"]): Promise<Evaluated> {
    if (answer.type === "exception") return { thrown: thrownBy(answer.exceptionDetails) };
    const { result } = answer;
    if (result.type === "undefined" || result.type === "null") return { value: null };
    if (result.type === "string" || result.type === "boolean") return { value: result.value };
    if (result.type === "number" || result.type === "bigint")
      return {
        value: result.value === "-0" ? 0 : result.value,
        isFalsy: result.value === "NaN" || result.value === "0",
      };
    const { handle = "" } = result;
    handles.push(handle);
    const call = (functionDeclaration: string): Promise<Bidi.Script.EvaluateResult> =>
      session.send("script.callFunction", { ...how, functionDeclaration, this: { handle } }).catch(asException);
    if (result.type === "symbol") return plain(await call("function() { return this.toString() }"));
    if (result.type === "function" && callIf) {
      const [leading, argument] = [callIf.leading ? `${callIf.leading}, ` : "", JSON.stringify(callIf.argument)];
      const isIt = `String(this).trim() === ${JSON.stringify(callIf.text)}`;
      return plain(await call(`function() { return ${isIt} ? this(${leading}${argument}) : null }`));
    }
    const json = await call(AS_JSON);
    return { value: json.type === "success" && json.result.type === "string" ? JSON.parse(json.result.value) : null };
  }

  try {
    const expression = code.hasTopLevelAwait ? asAsyncFunction(code.source) : code.source;
    const answer = await session.send("script.evaluate", { ...how, expression }).catch(asException);
    // The code has run. If it left the page, only its value is lost.
    return (await plain(answer, code.callIf).catch(unlessGone)) ?? { value: null };
  } finally {
    if (handles.length > 0) session.post("script.disown", { handles, target: how.target });
  }
}
