// A source file as its functions, each with a hash of its own text, so that two versions can be compared.
import path from "node:path";
import { parse, type ParserOptions } from "@babel/parser";
import type { Function as FunctionNode, Node } from "@babel/types";
import { hashOf, withPlainLineEnds } from "../../../base/index.ts";
import { defaultOf, nameGivenBy, nameOf, type Reference, referencesIn, valuesOf } from "./names.ts";

const FUNCTION_TYPE = /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/;
const NAMES_ITS_VALUE = /^(Export\w+|VariableDeclarator|AssignmentExpression|(Object|Class|ClassPrivate)Property)$/;
const TYPE_ONLY = /^TS(TypeAnnotation|TypeParameter\w+|InterfaceDeclaration|TypeAliasDeclaration)$/;
const COMPONENT_FILE = /\.(vue|svelte)$/;
export const STYLE_FILE: RegExp = /\.(css|s[ac]ss|less|styl)$/;

/** The body of a function. The first part of a file is its top level. A signature belongs to the part around it. */
export interface Part {
  /** The index of the part around it, which comes earlier. The top level has -1. */
  parent: number;
  /** Where the function begins, with the name that it is given and its signature. */
  head: number;
  start: number;
  end: number;
  /** What a call may know it by. */
  names: string[];
  calls: CallSite[];
  /** Of its text without the parts inside it. */
  hash: string;
}

export interface CallSite {
  /** Of what is called, without the arguments. */
  start: number;
  end: number;
  name: string;
  /** What it calls, and its arguments, which may be functions too. */
  references: Reference[];
}

export interface Outline {
  parts: Part[];
  /** What it imports values from, as written. Not `import()`. */
  imports: string[];
  /** Those of `imports` from which only types are used, so that TypeScript drops them. */
  typeImports: string[];
  /** The names in it that stand for something of another file. */
  foreign: Set<string>;
  /** Each is a second name for something, as in `import { first as second }` or `const second = first`. */
  aliases: [string, Reference][];
  /** A hash of the styles that it holds or imports. Those may reach pages that never load the file. */
  styles: string;
}

/** The strictest first. Which of them a file needs counts as its top level, since a browser may not take another. */
function dialectsOf(name: string): ParserOptions[] {
  const isTyped = /\.[cm]?tsx?$/.test(name) || COMPONENT_FILE.test(name);
  const plugins: NonNullable<ParserOptions["plugins"]>[] = isTyped
    ? [
        ["typescript"],
        ["typescript", "jsx"],
        ["typescript", "jsx", "decorators-legacy"],
        ["typescript", "decorators-legacy"],
      ]
    : [[], ["jsx"], ["jsx", "flow", "decorators-legacy"]];
  return plugins.flatMap((each) => [
    { plugins: each, sourceType: "module" },
    { plugins: each, sourceType: "script" },
  ]);
}

/** Everything outside `<script>` becomes spaces, so that the offsets hold. */
function scriptsOnly(text: string): string {
  const pieces = text.split(/(?<=<script\b(?:"[^"]*"|[^">]){0,500}>)(.*?)(?=<\/script>)/s);
  return pieces.map((piece, index) => (index % 2 ? piece : piece.replace(/[^\n]/g, " "))).join("");
}

function isValidPattern(pattern: string, flags: string): boolean {
  try {
    return Boolean(new RegExp(pattern, flags));
  } catch {
    return false;
  }
}

const isNode = (value: unknown): value is Node => typeof (value as Partial<Node> | null)?.type === "string";

class OutlineReader {
  readonly parts: Part[];
  readonly imports: string[] = [];
  readonly aliases: Outline["aliases"] = [];
  readonly foreign = new Set<string>();
  readonly #file: string;
  readonly #text: string;
  /** The nodes around the one being read, the nearest last. */
  readonly #around: Node[] = [];
  readonly #imported = new Set<string>();
  /** For each module, the names that its imports give. A bare import gives an empty one. */
  readonly #namesFrom = new Map<string, string[]>();
  readonly #constants = new Set<string>();
  readonly #used = new Set<string>();
  readonly #assigned = new Set<string>();
  readonly #builtFrom = new Set<string>();
  #hasDecorators = false;

  constructor(file: string, text: string) {
    this.#file = file;
    this.#text = text;
    this.parts = [{ parent: -1, head: 0, start: 0, end: text.length, names: [], calls: [], hash: "" }];
  }

  /** What inside a function can change how the whole file is built or loaded, though the function never runs. */
  get fileWide(): string[][] {
    return [
      [...this.#builtFrom],
      [...this.#imported].filter((name) => this.#used.has(name)),
      [...this.#imported, ...this.#constants].filter((name) => this.#assigned.has(name)),
    ];
  }

  get typeImports(): string[] {
    // Where there are decorators, TypeScript may turn a type into a value for them.
    const modules = /\.[cm]?tsx?$/.test(this.#file) && !this.#hasDecorators ? [...this.#namesFrom] : [];
    return modules
      .filter(([, names]) => names.every((name) => name && !this.#used.has(name)))
      .map(([module]) => module);
  }

  read(node: Node, part: number): void {
    if (TYPE_ONLY.test(node.type)) return;
    this.#note(node, part);
    if (node.type === "ImportDeclaration" || (node.type === "ExportNamedDeclaration" && node.source)) return;
    const body = FUNCTION_TYPE.test(node.type) ? (node as FunctionNode).body : undefined;
    this.#around.push(node);
    for (const child of Object.values(node).flat().filter(isNode))
      this.read(child, child === body ? this.#addPart(node, body, part) : part);
    this.#around.pop();
  }

  #addPart(node: Node, body: Node, parent: number): number {
    const [holder, owner, ownersHolder] = this.#around.filter((each) => !valuesOf(each).includes(node)).reverse();
    const isConstructor = node.type === "ClassMethod" && node.kind === "constructor";
    const names = (isConstructor ? [owner, ownersHolder] : [node, holder]).flatMap((each) => nameGivenBy(each) ?? []);
    const head = (holder && NAMES_ITS_VALUE.test(holder.type) ? holder : node).start ?? 0;
    return (
      this.parts.push({ parent, head, start: body.start ?? 0, end: body.end ?? 0, names, calls: [], hash: "" }) - 1
    );
  }

  #alias(second: string | undefined, first: Node | null | undefined): void {
    for (const reference of referencesIn(first)) if (second) this.aliases.push([second, reference]);
  }

  /** `second` stands for what `module` exports as `exported`. */
  #link(second: string | undefined, exported: string | undefined, module: string): void {
    const whole = module.startsWith(".") ? path.posix.join(path.posix.dirname(this.#file), module) : module;
    const name = exported === "default" ? defaultOf(whole) : exported;
    if (!second || !name) return;
    this.aliases.push([second, { name, root: second }]);
    this.foreign.add(second);
  }

  #noteImport(module: string, names: string[]): void {
    this.imports.push(module);
    this.#namesFrom.set(module, [...(this.#namesFrom.get(module) ?? []), ...(names.length > 0 ? names : [""])]);
  }

  #noteCall(call: Node, callee: Node, given: Node[], part: number): void {
    const [start, end] = [callee.start ?? 0, callee.end ?? 0];
    const isForBundler =
      callee.type === "Import" || /^(require\b|import\.meta\.)/.test(this.#text.slice(start, start + 12));
    if (isForBundler || given.some((each) => each.type === "MemberExpression" && each.object.type === "MetaProperty"))
      this.#builtFrom.add(withPlainLineEnds(this.#text.slice(call.start ?? 0, call.end ?? 0)));
    if (isForBundler && given[0]?.type === "StringLiteral") this.#namesFrom.set(given[0].value, [""]);
    const references = [callee, ...given].flatMap(referencesIn);
    const name = referencesIn(callee)[0]?.name;
    if (name) this.parts[part]?.calls.push({ start, end, name, references });
  }

  #note(node: Node, part: number): void {
    switch (node.type) {
      case "Identifier":
      case "JSXIdentifier":
        return void this.#used.add(node.name);
      case "Decorator":
        return void (this.#hasDecorators = true);
      case "MetaProperty":
        return void this.#builtFrom.add(node.meta.name);
      case "RegExpLiteral":
        if (!isValidPattern(node.pattern, node.flags)) this.#builtFrom.add(node.pattern);
        return;
      case "CallExpression":
      case "OptionalCallExpression":
      case "NewExpression":
        return this.#noteCall(node, node.callee, node.arguments, part);
      case "TaggedTemplateExpression":
        return this.#noteCall(node, node.tag, [], part);
      case "ImportDeclaration":
        if (node.importKind === "type") return;
        for (const each of node.specifiers) {
          this.#imported.add(each.local.name);
          const exported = each.type === "ImportSpecifier" ? nameOf(each.imported) : "default";
          this.#link(each.local.name, exported, node.source.value);
        }
        this.#noteImport(
          node.source.value,
          node.specifiers.map(({ local }) => local.name),
        );
        return;
      case "ExportAllDeclaration":
      case "ExportNamedDeclaration":
        if (!node.source || node.exportKind === "type") return;
        this.#noteImport(node.source.value, []);
        for (const each of "specifiers" in node ? node.specifiers : [])
          if (each.type === "ExportSpecifier") this.#link(nameOf(each.exported), nameOf(each.local), node.source.value);
        return;
      case "ExportSpecifier":
        return this.#alias(nameOf(node.exported), node.local);
      case "ExportDefaultDeclaration":
        return this.#alias("default", node.declaration);
      case "VariableDeclaration":
        if (node.kind === "const") for (const { id } of node.declarations) this.#constants.add(nameOf(id) ?? "");
        return;
      case "VariableDeclarator":
        for (const each of node.id.type === "ObjectPattern" ? node.id.properties : []) {
          const [second, name] = each.type === "ObjectProperty" ? [nameOf(each.value), nameOf(each.key)] : [];
          if (second && name) this.aliases.push([second, { name, root: referencesIn(node.init)[0]?.root }]);
        }
        return this.#alias(nameOf(node.id), node.init);
      case "ObjectProperty":
        return this.#alias(nameOf(node.key), node.value);
      case "AssignmentExpression":
        this.#alias(nameOf(node.left), node.right);
        if (node.left.type === "Identifier") this.#assigned.add(node.left.name);
        return;
      case "UpdateExpression":
        if (node.argument.type === "Identifier") this.#assigned.add(node.argument.name);
        return;
      default:
    }
  }
}

/** For each part, the indexes of those directly inside it. */
export function childrenOf(parents: number[]): number[][] {
  const children = parents.map((): number[] => []);
  parents.forEach((parent, index) => children[parent]?.push(index));
  return children;
}

const shortHash = (value: unknown): string => hashOf(value).slice(0, 12);

function readOutline(name: string, text: string, dialect: ParserOptions): Outline {
  const isComponent = COMPONENT_FILE.test(name);
  const reader = new OutlineReader(name, text);
  reader.read(parse(isComponent ? scriptsOnly(text) : text, { ...dialect, attachComment: false }).program, 0);
  const { parts, imports, typeImports, aliases, foreign, fileWide } = reader;
  aliases.push([defaultOf(name), { name: "default", root: undefined }]);
  const children = childrenOf(parts.map(({ parent }) => parent));
  parts.forEach((part, index) => {
    const inner = (children[index] ?? []).flatMap((child) => parts[child] ?? []).sort((a, b) => a.start - b.start);
    const starts = [part.start, ...inner.map(({ end }) => end)];
    const own = starts.map((start, at) => withPlainLineEnds(text.slice(start, inner[at]?.start ?? part.end)));
    part.hash = shortHash(index === 0 ? [own, dialect, fileWide] : own);
  });
  const blocks = isComponent ? (withPlainLineEnds(text).match(/<style\b.*?<\/style>/gs) ?? []) : [];
  return {
    parts,
    imports,
    typeImports,
    aliases,
    foreign,
    styles: shortHash([blocks, imports.filter((each) => STYLE_FILE.test(each))]),
  };
}

/** Undefined for a syntax error, or for syntax that is unknown here. */
export function outlineOf(name: string, text: string): Outline | undefined {
  for (const dialect of dialectsOf(name)) {
    try {
      return readOutline(name, text, dialect);
    } catch {
      // The next dialect may fit.
    }
  }
  return undefined;
}

/** The indexes of the recorded parts whose own text is different in `now`. What lies inside those is not compared. */
export function changedParts(recorded: { parents: number[]; hashes: string[] }, now: Outline): number[] {
  const [before, after] = [childrenOf(recorded.parents), childrenOf(now.parts.map(({ parent }) => parent))];
  const compare = (old: number, current: number): number[] =>
    recorded.hashes[old] === now.parts[current]?.hash
      ? (before[old] ?? []).flatMap((child, at) => compare(child, after[current]?.[at] ?? -1))
      : [old];
  return compare(0, 0);
}

/** The part of `now` that stands where a recorded one stood, given that the parts around it are unchanged. */
export function counterpartOf(part: number, parents: number[], now: Outline): Part | undefined {
  const [before, after] = [childrenOf(parents), childrenOf(now.parts.map(({ parent }) => parent))];
  const find = (old: number): number => {
    const parent = parents[old] ?? -1;
    return parent < 0 ? 0 : (after[find(parent)]?.[before[parent]?.indexOf(old) ?? -1] ?? -1);
  };
  return now.parts[find(part)];
}
