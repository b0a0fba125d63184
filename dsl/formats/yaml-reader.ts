import {
  type Alias,
  isAlias,
  isMap as isMapNode,
  isPair,
  isScalar,
  type ParsedNode,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { isMap, limitError, type Limits, quote, type SnaprefError } from "../../base/index.ts";
import { EMPTY, Literal } from "../schema/literal.ts";
import { rewriteWithQuotes } from "./quoting.ts";
import { type SourceFile, withDetails } from "./source-file.ts";

/** A `#` with no space after it, right after a value or where one should be. */
const CUTTING_HASH = /[ \t]*(?::[ \t]+)?#(?!#*(?:\s|$))/y;
const ANY_HASH = /[ \t]+#/y;
/** An alias to a long text counts as several values. */
const CHARACTERS_PER_VALUE = 100;

/** Turns YAML nodes into data, and refuses what YAML accepts but reads differently from how it was meant. */
export class YamlReader {
  readonly #source: SourceFile;
  readonly #limits: Limits;
  readonly #anchors = new Map<string, { value: unknown; size: number; height: number }>();
  #size = 0;
  #sizeFromAliases = 0;
  #deepest = 0;

  constructor(source: SourceFile, limits: Limits) {
    this.#source = source;
    this.#limits = limits;
  }

  read(node: ParsedNode | null, depth = 0, inFlow = false): unknown {
    if (node === null) return EMPTY;
    if (isAlias(node)) return this.#readAlias(node, depth);
    if (node.tag && !node.tag.startsWith("tag:yaml.org,2002:"))
      throw this.#wantsQuotes(node.range[0], `YAML reads ${node.tag} as a tag`);
    const [sizeBefore, deepestBefore] = [this.#size++, this.#deepest];
    this.#deepest = depth;
    const value = isScalar(node)
      ? this.#readScalar(node, inFlow)
      : isMapNode(node)
        ? this.#readMap(node, depth + 1)
        : this.#readList(node, depth + 1);
    if (node.anchor)
      this.#anchors.set(node.anchor, { value, size: this.#size - sizeBefore, height: this.#deepest - depth });
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return value;
  }

  #readAlias({ source: name, range }: Alias.Parsed, depth: number): unknown {
    const anchored = this.#anchors.get(name);
    if (!anchored)
      throw this.#wantsQuotes(range[0], `YAML reads *${name} as an alias, and no anchor &${name} ends before it`);
    this.#size += anchored.size;
    this.#sizeFromAliases += anchored.size;
    this.#deepest = Math.max(this.#deepest, depth + anchored.height);
    const tooMuch =
      (this.#sizeFromAliases > this.#limits.maxAliasExpansion &&
        limitError("maxAliasExpansion", this.#limits, `aliases expand to ${this.#sizeFromAliases} values`)) ||
      (this.#deepest > this.#limits.maxNesting &&
        limitError("maxNesting", this.#limits, "aliases nest lists and maps too deep"));
    if (tooMuch) throw withDetails(tooMuch, { position: this.#source.positionAt(range[0]) });
    return anchored.value;
  }

  #readScalar({ value, source: text, type, range, anchor }: Scalar.Parsed, inFlow: boolean): unknown {
    this.#size += Math.floor(text.length / CHARACTERS_PER_VALUE);
    if (text === "" && type?.startsWith("BLOCK"))
      throw this.#source.error(
        range[0],
        "YAML reads this sign as the start of a block of text, and none follows",
        "put it in quotes, or indent the block",
      );
    if (type !== "PLAIN") return typeof value === "string" ? value : text;
    const leavesQuoteOpen = /\s"/.test(text) && text.split('"').length === 2;
    const hash = leavesQuoteOpen ? ANY_HASH : CUTTING_HASH;
    hash.lastIndex = range[1];
    if (hash.test(this.#source.text)) {
      const effect = text === "" ? "left this value empty" : `cut this value after ${quote(text)}`;
      throw this.#wantsQuotes(
        hash.lastIndex - 1,
        `a # starts a comment, which ${effect}`,
        leavesQuoteOpen ? "" : " (or, for a comment, put a space after the #)",
      );
    }
    if (text === "" && anchor) throw this.#wantsQuotes(range[0], `YAML reads &${anchor} as an anchor with no value`);
    if (inFlow && leavesQuoteOpen)
      throw this.#wantsQuotes(range[0], "a comma or bracket split this value inside its quotes");
    if (text === "") return EMPTY;
    return typeof value === "number" || typeof value === "boolean" || value === null ? new Literal(text, value) : text;
  }

  #readList(node: YAMLSeq.Parsed, depth: number): unknown[] {
    const list: unknown[] = [];
    const places = this.#source.placesIn(list);
    for (const item of node.items) {
      if (isPair(item))
        throw this.#source.error(node.range[0], "this kind of list is not supported", "remove its !! tag");
      places.set(String(list.length), { key: item.range[0], value: item.range[0] });
      list.push(this.read(item, depth, node.flow));
    }
    return list;
  }

  #readMap(node: YAMLMap.Parsed, depth: number): Record<string, unknown> {
    const map: Record<string, unknown> = {};
    const places = this.#source.placesIn(map);
    const merged: Record<string, unknown>[] = [];
    for (const [index, { key: keyNode, value: valueNode }] of node.items.entries()) {
      const at = keyNode.range[0];
      if (!isScalar(keyNode)) throw this.#wantsQuotes(at, "YAML reads these brackets as a key");
      if (node.flow && valueNode === null && index > 0)
        throw this.#wantsQuotes(at, `a comma split the value before ${quote(keyNode.source)}`);
      const key = keyNode.source;
      const value = this.read(valueNode, depth, node.flow);
      if (key === "<<" && keyNode.type === "PLAIN") {
        const maps: unknown[] = [value].flat();
        if (!maps.every(isMap)) throw this.#source.error(at, "<< merges a map or a list of maps", "write <<: *name");
        merged.push(...maps);
      } else {
        this.#source.addEntry(map, key, value, {
          key: at,
          value: value === EMPTY || !valueNode ? at : valueNode.range[0],
        });
      }
    }
    for (const other of merged) {
      for (const [key, place] of this.#source.placesIn(other))
        if (!places.has(key)) this.#source.addEntry(map, key, other[key], place);
    }
    return map;
  }

  #wantsQuotes(offset: number, message: string, otherwise = ""): SnaprefError {
    const rewritten = rewriteWithQuotes(this.#source.positionAt(offset).source ?? "");
    return this.#source.error(
      offset,
      message,
      (rewritten ? `quote the value: ${rewritten}` : "put the whole value in single quotes") + otherwise,
    );
  }
}
