// A script is run from top to bottom. Unlike in pytest, nothing calls a function because its name starts with `test_`.
import type { Warning } from "../../base/index.ts";
import type { Script } from "../../starlark/index.ts";
import { whereabouts } from "./errors.ts";
import { headerCall } from "./header.ts";

interface Node {
  kind?: unknown;
  name?: unknown;
}

/** The nodes of a syntax tree, and the lists that hold them. */
function nodesIn(tree: unknown): Node[] {
  return tree instanceof Object ? [tree, ...Object.values(tree).flatMap(nodesIn)] : [];
}

/** The functions that a file defines at its top level, and the nodes of all that it runs there. */
function outline(script: Script): { functions: { name: string; at: number }[]; running: Node[] } {
  const header = headerCall(script);
  const [functions, running] = [new Array<{ name: string; at: number }>(), new Array<Node[]>()];
  for (const node of script.body) {
    if (node.kind === "assign" && node.target.kind === "name" && node.value.kind === "function")
      functions.push(node.target);
    else if (node.kind !== "expression" || node.expression !== header) running.push(nodesIn(node));
  }
  return { functions, running: running.flat() };
}

/** A function that is named and shaped as a test, and that nothing mentions. A helper takes or returns something. */
function uncalledTest({ body }: Script): { name: string; at: number } | undefined {
  const mentions = new Map<unknown, number>();
  for (const { kind, name } of nodesIn(body)) if (kind === "name") mentions.set(name, (mentions.get(name) ?? 0) + 1);
  for (const node of body) {
    if (node.kind !== "assign" || node.target.kind !== "name" || node.value.kind !== "function") continue;
    const { target, value } = node;
    if (!/^test(_|[A-Z\d]|$)/.test(target.name) || value.parameters.some((each) => !each.default)) continue;
    if (mentions.get(target.name) === 1 && !value.body.some(({ kind }) => kind === "return")) return target;
  }
  return undefined;
}

/** A warning for a playbook's script that does nothing, calls none of its functions, or leaves out a test. */
export function idleScriptWarning(script: Script, loaded: Script[]): Warning | undefined {
  const at = (offset: number, message: string): Warning => ({
    message,
    position: whereabouts([script.source.place(offset)]).position,
  });
  const { functions, running } = outline(script);
  const used = new Set(running.filter(({ kind }) => kind === "name").map(({ name }) => name));
  const meant = functions.find(({ name }) => name.startsWith("test")) ?? functions.at(-1);
  if (meant && !functions.some(({ name }) => used.has(name)))
    return at(
      meant.at,
      `the script calls none of its functions, so they never run: add a line such as ${meant.name}()`,
    );
  const test = uncalledTest(script);
  if (test) return at(test.at, `nothing calls ${test.name}, so it never runs: add the line ${test.name}()`);
  const everything = [...running, ...loaded.flatMap((module) => outline(module).running)];
  return everything.some(({ kind }) => kind === "call")
    ? undefined
    : at(0, "the script is empty of steps, so it cannot fail: add some, or start its name with _ if it is a module");
}
