// What a host needs to run scripts and to give them built-ins of its own.
export type { BudgetLimits } from "./budget.ts";
export { type Place, raise, StarlarkError } from "./errors.ts";
export { asCallable, checkCount, checkKeywords, keywords, positional, wrongType } from "./library/arguments.ts";
export { UNIVERSE } from "./library/universe.ts";
export { type Host, Thread } from "./run/thread.ts";
export { parseScript, type Script } from "./script.ts";
export type { Call, Expression, Load } from "./syntax/tree.ts";
export { Builtin, type Caller, type Named, type Native, type Outcome, Pending } from "./values/callable.ts";
export { freeze } from "./values/heap.ts";
export { fromPlain, toPlain } from "./values/plain.ts";
export { repr } from "./values/repr.ts";
export { Dict } from "./values/tables.ts";
export { List, Struct, type Value } from "./values/values.ts";
