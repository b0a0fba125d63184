// The names by which a syntax tree refers to functions.
import path from "node:path";
import type { Node } from "@babel/types";

/** `shop.basket.add` has the name `add` and the root `shop`. A plain name is its own root. */
export interface Reference {
  name: string;
  root: string | undefined;
}

export function nameOf(node: Node | null | undefined): string | undefined {
  switch (node?.type) {
    case "Identifier":
    case "JSXIdentifier":
      return node.name;
    case "StringLiteral":
      return node.value;
    case "PrivateName":
      return node.id.name;
    case "MemberExpression":
    case "OptionalMemberExpression":
      return ["call", "apply"].includes(nameOf(node.property) ?? "") ? nameOf(node.object) : nameOf(node.property);
    default:
      return undefined;
  }
}

/** The expressions whose value may be that of `node`: `a ? b : (c as T)` gives `b` and `c`. */
export function valuesOf(node: Node): Node[] {
  switch (node.type) {
    case "ConditionalExpression":
      return [node.consequent, node.alternate].flatMap(valuesOf);
    case "LogicalExpression":
      return [node.left, node.right].flatMap(valuesOf);
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
    case "TSTypeAssertion":
      return valuesOf(node.expression);
    default:
      return [node];
  }
}

function rootOf(node: Node): string | undefined {
  const [value = node] = valuesOf(node);
  if ("object" in value) return rootOf(value.object);
  return "callee" in value ? rootOf(value.callee) : nameOf(value);
}

export function referencesIn(node: Node | null | undefined): Reference[] {
  return (node ? valuesOf(node) : []).flatMap((value) => {
    const name = nameOf(value);
    return name ? { name, root: rootOf(value) } : [];
  });
}

/** What the default export of a file is called here: the same for `ui/src/index.ts` as for an import of `@acme/ui`. */
export function defaultOf(module: string): string {
  const name = path.posix.basename(module.replace(/(\/(src|lib))?(\/index)?(\.\w+)*\/?$/, ""));
  return `default of ${name.replace(/^[@~#$]/, "")}`;
}

/** The name that `holder` gives to the value in it. */
export function nameGivenBy(holder: Node | undefined): string | undefined {
  if (holder?.type === "ExportDefaultDeclaration") return "default";
  if (holder?.type === "AssignmentExpression") return nameOf(holder.left);
  if (holder && "key" in holder) return nameOf(holder.key);
  return holder && "id" in holder ? nameOf(holder.id) : undefined;
}
