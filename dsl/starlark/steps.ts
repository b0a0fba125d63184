// The built-ins that wait: each verb, and `visible`.
import { textOf } from "../../base/index.ts";
import { isVisible, type Page, type Query } from "../../browser/index.ts";
import {
  asCallable,
  Builtin,
  type Caller,
  List,
  type Named,
  fromPlain,
  keywords,
  type Native,
  Pending,
  type Place,
  raise,
  toPlain,
  UNIVERSE,
  type Value,
} from "../../starlark/index.ts";
import { warningOfUnknownTags } from "../checks/absence-on-page.ts";
import { refuseWords } from "../checks/words-as-css.ts";
import type { Call } from "../engine/call.ts";
import { awaitWork } from "../engine/page-work.ts";
import { runStep } from "../engine/run-steps.ts";
import { lookTimeout } from "../engine/timeouts.ts";
import type { Step } from "../playbook/playbook.ts";
import { functionStep, readStep } from "../step/read-step.ts";
import { parseSelector, parseTarget } from "../targets/parse.ts";
import { whereabouts } from "./errors.ts";
import { SHARED_NAME, type Signature, writtenStep } from "./signatures.ts";

export interface RunningScript {
  /** Teardown has a call of its own. */
  call(): Call;
  backtrace(): Place[];
  /** Calls a function of the script, whose steps run on `call`, while the built-in that was given it waits. */
  runOn(call: Call, callee: Value): Promise<unknown>;
}

/** Ends the script after a failed step, which is already on record. */
export class StepFailed extends Error {}

export function verbBuiltin(name: string, signature: Signature, script: RunningScript): Builtin {
  const ofLanguage = name === SHARED_NAME ? UNIVERSE.get(name) : undefined;
  return new Builtin(name, (caller, args, named) => {
    if (ofLanguage instanceof Builtin && args.length === 1 && named.size === 0)
      return ofLanguage.run(caller, args, named);
    const call = script.call();
    const { position, trace } = whereabouts(script.backtrace());
    const step = { ...stepOfCall(signature, args, named, script), position };
    return Pending.on(
      runStep(step, { ...call, trace, file: position?.file ?? call.file }),
      ({ value, error, result, stops }) => {
        if (stops) throw new StepFailed();
        if (error || result.skipped) return null;
        // As with a capture, the parts that have secret names are masked from here on.
        call.variables.learn("", value);
        return fromPlain(signature.verb.jsonInStarlark ? (JSON.stringify(value) ?? "null") : value);
      },
    );
  });
}

function stepOfCall(signature: Signature, args: Value[], named: Named, script: RunningScript): Step {
  const [{ settings, session }, { verb }, [first, ...rest]] = [script.call(), signature, args];
  const written = (given: Value[]): object => writtenStep(signature, given, named, settings.baseUrl !== undefined);
  if (verb.groups === undefined || first instanceof List) return readStep(written(args), session.verbs);
  if (first === undefined || first === null)
    raise("give it a function", { hint: `write ${verb.name}(check), not ${verb.name}(check())` });
  const callee = asCallable(first);
  return functionStep(verb, written([null, ...rest]), (call) => script.runOn(call, callee), session.verbs);
}

async function looksVisible(
  query: Query,
  user: string | undefined,
  call: Call,
  warn: (text: string) => void,
): Promise<boolean> {
  const deadline = call.parent.child(lookTimeout(call.settings), "visible");
  try {
    deadline.throwIfEnded();
    await awaitWork({ call, user, deadline }, { onPage: true });
    const context = await deadline.race(call.session.browser(user, call.observers));
    const page = (): Promise<Page> => context.page(deadline);
    return await deadline.race(
      warningOfUnknownTags([query], { page, deadline, warn }, async () => isVisible(await page(), query, deadline)),
    );
  } finally {
    deadline.dispose();
  }
}

export function visible(script: RunningScript): Native<Caller> {
  return keywords(
    ["target", "selector", "as_"],
    0,
    (_, target: Value = null, selector: Value = null, user: Value = null) => {
      if ((target === null) === (selector === null)) raise("give either a target or a selector");
      const query = selector === null ? parseTarget(toPlain(target)) : parseSelector(toPlain(selector));
      refuseWords(query);
      const [call, { position }] = [script.call(), whereabouts(script.backtrace())];
      const warn = (message: string): void => call.log.warn({ message, position });
      const as = user === null ? call.user : textOf(toPlain(user));
      const look = (): Promise<boolean> => looksVisible(query, as, call, warn);
      const question = {
        verb: "visible",
        fields: { target: toPlain(target), selector: toPlain(selector) },
        as,
        position,
      };
      return Pending.on(call.trail?.ask(question, call, look) ?? look(), (shows) => shows);
    },
  );
}
