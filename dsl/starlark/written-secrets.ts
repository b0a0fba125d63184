// Secrets that a script spells out are learnt before it runs, so that even an error at load masks them.
import type { Expression, Script } from "../../starlark/index.ts";
import type { Variables } from "../variables/variables.ts";

/** The texts and whole numbers that an expression spells out, in their lists and dicts. What it computes is left out. */
function writtenData(node: Expression): unknown {
  switch (node.kind) {
    case "literal":
      return typeof node.value === "object" ? undefined : node.value;
    case "list":
    case "tuple":
      return node.items.map(writtenData);
    case "dict":
      return node.entries.map(({ key, value }) => ({ [writtenName(key)]: writtenData(value) }));
    case "call":
      return node.callee.kind === "name" && ["dict", "struct"].includes(node.callee.name)
        ? [node.positional.map(writtenData), node.named.map(({ name, value }) => ({ [name]: writtenData(value) }))]
        : undefined;
    default:
      return undefined;
  }
}

function writtenName(key: Expression): string {
  return key.kind === "literal" && typeof key.value === "string" ? key.value : "";
}

/** Teaches `variables` what the statements assign, as in `password = "…"` or `user = {"token": "…"}`. */
export function learnWrittenSecrets(statements: Script["body"], variables: Variables): void {
  for (const node of statements) {
    if ("body" in node) learnWrittenSecrets(node.body, variables);
    if (node.kind === "if")
      learnWrittenSecrets([...node.branches.flatMap(({ body }) => body), ...node.otherwise], variables);
    if (node.kind !== "assign") continue;
    const { target, value } = node;
    if (value.kind === "function") learnWrittenSecrets(value.body, variables);
    else if (target.kind === "name") variables.learn(target.name, writtenData(value));
    else if (target.kind === "index") variables.learn(writtenName(target.key), writtenData(value));
  }
}
