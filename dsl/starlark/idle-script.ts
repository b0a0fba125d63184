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

/** A warning for a playbook's script that does nothing, or that calls none of its functions. */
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
  const everything = [...running, ...loaded.flatMap((module) => outline(module).running)];
  return everything.some(({ kind }) => kind === "call")
    ? undefined
    : at(0, "the script is empty of steps, so it cannot fail: add some, or start its name with _ if it is a module");
}
