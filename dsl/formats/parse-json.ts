import { printParseErrorCode, visit } from "jsonc-parser";
import { limitError, type Limits } from "../../base/index.ts";
import { Literal } from "../schema/literal.ts";
import type { ItemCheck } from "./long-lists.ts";
import { type SourceFile, withDetails } from "./source-file.ts";

const FIXES: Record<string, string> = {
  InvalidSymbol: "put keys and texts in straight double quotes",
  PropertyNameExpected: "put keys in straight double quotes",
  CommaExpected: 'add a comma before this, or write a quote inside a text as \\"',
  InvalidEscapeCharacter: "write a backslash as \\\\",
  InvalidNumberFormat: "put it in double quotes",
  UnexpectedEndOfString: "close the quote, and write a line break as \\n",
};

/** As `parseYaml`, for JSON that may have comments and trailing commas. */
export function parseJson(source: SourceFile, limits: Limits, checkItem: ItemCheck): unknown {
  const top: unknown[] = [];
  const open: object[] = [top];
  let key = { name: "", offset: 0 };
  let topKey: string | undefined;

  const add = (value: unknown, offset: number): void => {
    const container = open.at(-1) ?? top;
    if (open.length === 2 && !Array.isArray(container)) topKey = key.name;
    if (open.length === (topKey === undefined ? 2 : 3) && Array.isArray(container))
      checkItem(topKey, container.length + 1, offset);
    if (Array.isArray(container))
      source.placesIn(container).set(String(container.push(value) - 1), { key: offset, value: offset });
    else source.addEntry(container, key.name, value, { key: key.offset, value: offset });
  };
  const begin = (container: object, offset: number): void => {
    add(container, offset);
    if (open.push(container) <= limits.maxNesting + 1) return;
    throw withDetails(limitError("maxNesting", limits, "lists and maps are nested too deep"), {
      position: source.positionAt(offset),
    });
  };

  visit(
    source.text,
    {
      onObjectBegin: (offset) => begin({}, offset),
      onArrayBegin: (offset) => begin([], offset),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty: (name, offset) => void (key = { name, offset }),
      onLiteralValue(value: unknown, offset, length) {
        add(typeof value === "number" ? new Literal(source.text.slice(offset, offset + length), value) : value, offset);
      },
      onError(code, offset) {
        const name = printParseErrorCode(code);
        const words = name.replace(/\B[A-Z]/g, " $&").toLowerCase();
        throw source.error(
          offset,
          `this is not valid JSON: ${words}`,
          source.text.startsWith("```", offset)
            ? "remove the Markdown fence"
            : (FIXES[name] ?? "check the brackets, colons and commas up to here"),
        );
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return top[0] ?? null;
}
