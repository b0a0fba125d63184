import { isMap as isYamlMap, isNode, isScalar, parseDocument, stringify, visit, type YAMLMap } from "yaml";
import { isMap, type TextEdit, textOf } from "../../../base/index.ts";
import { flowText } from "./target-text.ts";
import { Uneditable, type WrittenValue } from "./written-value.ts";

const parse = (text: string): ReturnType<typeof parseDocument> =>
  parseDocument(text, { schema: "failsafe", uniqueKeys: false });

function readsBack(source: string, value: string, inFlow: boolean): boolean {
  const document = parse(inFlow ? `{ key: ${source} }` : `key: ${source}`);
  return document.errors.length === 0 && document.get("key") === value;
}

/** In the old text's quotes, or none, if those can hold it. */
function scalarText(value: string, old: string, inFlow: boolean): string {
  const [single, double] = [`'${value.replaceAll("'", "''")}'`, JSON.stringify(value)];
  const choices = old.startsWith('"') ? [] : old.startsWith("'") ? [single] : [value, single];
  return choices.find((source) => readsBack(source, value, inFlow)) ?? double;
}

/** `keyEnd` is where the key before it ends. */
function valueOf(node: unknown, keyEnd: number, text: string, inFlow: boolean): WrittenValue {
  const [start = 0, last = 0] = (isNode(node) && node.range) || [];
  const old = text.slice(start, last).trimEnd();
  const end = start + old.length;
  const isBlock = isYamlMap(node) && !node.flow;
  function replacedBy(value: unknown): TextEdit {
    if (!isMap(value)) {
      const scalar = scalarText(textOf(value), old, inFlow);
      return isBlock ? { start: keyEnd, end, text: `: ${scalar}` } : { start, end, text: scalar };
    }
    if (!isBlock) return { start, end, text: flowText(value) };
    const indent = " ".repeat(start - text.lastIndexOf("\n", start) - 1);
    return { start, end, text: stringify(value, { lineWidth: 0 }).trimEnd().replaceAll("\n", `\n${indent}`) };
  }
  // What has an anchor is used in other places too.
  if (!isNode(node) || node.anchor) return { replacedBy };
  if (isScalar(node)) return { text: textOf(node.value), hasComment: /^[|>].*#/.test(old), replacedBy };
  if (!isYamlMap(node)) return { replacedBy };
  let hasComment = isBlock && text.slice(keyEnd, start).includes("#");
  visit(node, (_, inner) => {
    if (isNode(inner) && inner !== node && (inner.comment ?? inner.commentBefore)) hasComment = true;
  });
  return { entries: entriesOf(node, text), hasComment, replacedBy };
}

function entriesOf(map: YAMLMap, text: string): Map<string, WrittenValue> {
  return new Map(
    map.items.flatMap(({ key, value }) =>
      isScalar(key) ? [[textOf(key.value), valueOf(value, key.range?.[1] ?? 0, text, map.flow === true)] as const] : [],
    ),
  );
}

/** The keys of the step that starts at `offset`. */
export function yamlStep(text: string, offset: number): Map<string, WrittenValue> | undefined {
  const document = parse(text);
  let step: YAMLMap | undefined;
  if (document.errors.length === 0)
    visit(document, { Map: (_, map) => void (step ??= map.range?.[0] === offset ? map : undefined) });
  if (step?.anchor) throw new Uneditable("the step has a YAML anchor, so other steps may be made from it");
  return step && entriesOf(step, text);
}
