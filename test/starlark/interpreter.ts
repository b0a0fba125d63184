import {
  Builtin,
  freeze,
  parseScript,
  Pending,
  positional,
  repr,
  StarlarkError,
  Thread,
} from "../../starlark/index.ts";
import { equal } from "../../starlark/values/compare.ts";

const builtin = (name, count, body) => [name, new Builtin(name, positional(count, count, body))];

function* mustFail(caller, callee, pattern) {
  try {
    const outcome = caller.call(callee, []);
    if (outcome instanceof Pending) yield* outcome.task;
  } catch (error) {
    if (error instanceof StarlarkError && new RegExp(pattern).test(error.message)) return null;
    throw new StarlarkError("fail", `failed with "${error.message}", want /${pattern}/`);
  }
  throw new StarlarkError("fail", `did not fail, want /${pattern}/`);
}

/** What the tests written in Starlark check with. `eq` compares the text too, so 1 is not 1.0 and order counts. */
const CHECKS = [
  builtin("eq", 2, (_, got, want) => {
    if (equal(got, want) && repr(got) === repr(want)) return null;
    throw new StarlarkError("fail", `got ${repr(got)}, want ${repr(want)}`);
  }),
  builtin("fails", 2, (caller, callee, pattern) => new Pending(mustFail(caller, callee, pattern))),
  builtin("frozen", 1, (_, value) => (freeze([value]), value)),
  builtin("later", 1, (_, value) => Pending.on(new Promise(setImmediate), () => value)),
];

/** Runs `source` as main.star; `files` are what it may load. */
export async function runSource(source, { files = {}, ...host } = {}) {
  const predeclared = new Map(CHECKS);
  const parse = (file, text) => parseScript(file, text, predeclared.keys());
  const scripts = new Map(Object.entries(files).map(([file, text]) => [file, parse(file, text)]));
  return new Thread({
    predeclared,
    budget: { steps: 1e8, memoryBytes: 1e8 },
    load: (name) => scripts.get(name),
    ...host,
  }).run(parse("main.star", source));
}

export const errorOf = (source, options) =>
  runSource(source, options).then(
    () => undefined,
    (error) => error,
  );
