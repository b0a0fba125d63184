// `playbook(name = …, tags = …)`. It is read without running anything, so that tests can be listed and selected.
import { type Call, type Expression, type Script, toPlain } from "../../starlark/index.ts";
import type { DataFile } from "../formats/read-data.ts";
import { SourceFile } from "../formats/source-file.ts";

const CONSTANTS = new Map(Object.entries({ True: true, False: false, None: null }));
/** A script has its own way to say these. */
const NOT_IN_HEADER = new Map(
  Object.entries({
    steps: "call the verbs below this line",
    teardown: "use defer(function)",
    tests: "a script is one test; put each in a file, and load() what they share",
  }),
);

/** The header's call: the first statement that is neither a `load` nor a docstring. */
export function headerCall({ body, resolution }: Script): Call | undefined {
  const first = body.find(
    (node) => node.kind !== "load" && !(node.kind === "expression" && node.expression.kind === "literal"),
  );
  const expression = first?.kind === "expression" ? first.expression : undefined;
  return resolution.builtinCalls.find(({ name, call }) => name === "playbook" && call === expression)?.call;
}

/** The header's keys with their places, as if they had been read from a YAML playbook. */
export function readHeader(script: Script): DataFile {
  const source = new SourceFile(script.source.file, script.source.text);
  const refuse = (node: Expression): never => {
    throw source.error(
      node.at,
      "playbook() takes only literal values, because it is read before the script runs",
      "write the value out; compute what varies below this line",
    );
  };

  function valueOf(node: Expression): unknown {
    if (node.kind === "literal") return toPlain(node.value);
    if (node.kind === "name") return CONSTANTS.has(node.name) ? CONSTANTS.get(node.name) : refuse(node);
    if (node.kind === "unary" && node.operator === "-") {
      const number = valueOf(node.operand);
      return typeof number === "number" ? -number : refuse(node);
    }
    if (node.kind === "list" || node.kind === "tuple") {
      const list = node.items.map(valueOf);
      node.items.forEach(({ at }, index) => source.placesIn(list).set(String(index), { key: at, value: at }));
      return list;
    }
    if (node.kind === "dict") {
      return mapOf(node.entries.map(({ key, value }) => ({ name: String(valueOf(key)), at: key.at, value })));
    }
    const isDictCall = node.kind === "call" && node.callee.kind === "name" && node.callee.name === "dict";
    return isDictCall && node.positional.length === 0 ? keywordsOf(node) : refuse(node);
  }

  function mapOf(entries: Call["named"]): object {
    const map = {};
    for (const { name, at, value } of entries) source.addEntry(map, name, valueOf(value), { key: at, value: value.at });
    return map;
  }

  /** The one positional argument is the name. */
  function keywordsOf({ positional, named, star, starStar }: Call): object {
    const extra = positional[1] ?? star ?? starStar;
    if (extra) throw source.error(extra.at, "playbook() takes keywords", 'write playbook(name = "…", tags = ["…"])');
    return mapOf([...positional.map((value) => ({ name: "name", at: value.at, value })), ...named]);
  }

  const call = headerCall(script);
  const stray = call?.named.find(({ name }) => NOT_IN_HEADER.has(name));
  if (stray) throw source.error(stray.at, `playbook() takes no ${stray.name}`, NOT_IN_HEADER.get(stray.name));
  return { source, data: call ? keywordsOf(call) : {} };
}
