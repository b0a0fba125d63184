// Finds where a step's target is written, and the edits that replace it there and change nothing else.
import path from "node:path";
import { edited, entryOf, escapeRegExp, readText, type SourcePosition, type TextEdit } from "../../../base/index.ts";
import type { Project } from "../../../project/index.ts";
import { namedTargetIn } from "../matching/rewrite.ts";
import { CodeReader, type CodeValue } from "./code-values.ts";
import { agrees, editsOf, Uneditable, type WrittenValue } from "./written-value.ts";
import { yamlStep } from "./yaml-values.ts";

/** A target of a step. */
export interface WrittenTarget {
  /** Of the step. */
  position: SourcePosition;
  verb: string;
  /** The step's key for it. */
  field: string;
  /** Which of the verb's fields that is, from 0. The first may stand under the verb's own name. */
  order: number;
  written: unknown;
}

export interface TargetEdit {
  /** Absolute. */
  file: string;
  /** The file's text, which `edits` are for. */
  text: string;
  edits: TextEdit[];
  /** Set if the target is one of the config's `targets`. */
  name?: string;
}

function offsetOf(text: string, { line, column }: SourcePosition): number {
  return text.split("\n", line - 1).reduce((sum, each) => sum + each.length + 1, column - 1);
}

function valueIn(text: string, { position, verb, field, order }: WrittenTarget): WrittenValue | CodeValue | undefined {
  const [offset, extension] = [offsetOf(text, position), path.extname(position.file).toLowerCase()];
  if (extension === ".star") {
    const given = new CodeReader(text, offset, "starlark").arguments();
    return given.get(field) ?? given.get(order);
  }
  const keys = extension === ".json" ? new CodeReader(text, offset, "json").value().entries : yamlStep(text, offset);
  return keys?.get(field) ?? (order === 0 ? keys?.get(verb) : undefined);
}

function checkedEdits(
  text: string,
  find: (text: string) => WrittenValue | undefined,
  from: unknown,
  to: unknown,
): TextEdit[] {
  const value = find(text);
  if (!value || !agrees(value, from))
    throw new Uneditable("the target is not written at the step, or its file has changed");
  const edits = editsOf(value, from, to);
  const after = find(edited(text, edits));
  if (!after || !agrees(after, to)) throw new Uneditable("the new target would not be read back as it is meant");
  return edits;
}

function namedEdit(name: string, to: unknown, { configFiles, configFile, targets, limits }: Project): TargetEdit {
  const [from, key] = [entryOf(targets, name), new RegExp(`(?<![\\w$.-])(["']?)${escapeRegExp(name)}\\1\\s*:`, "g")];
  const at = (text: string, offset: number): CodeValue => new CodeReader(text, offset, "javascript").value();
  const places = (configFile ? configFiles : []).flatMap((file) => {
    const text = readText(file, limits);
    return [...text.matchAll(key)]
      .filter(({ index }) => !/^\s*(\/\/|\/?\*)/.test(text.slice(text.lastIndexOf("\n", index) + 1, index)))
      .map(({ index, 0: whole }) => ({ file, text, offset: index + whole.length }))
      .filter(({ offset }) => {
        const value = at(text, offset);
        return (value.text ?? value.entries) !== undefined && agrees(value, from);
      });
  });
  const [place, other] = places;
  if (!place || other) throw new Uneditable(`the config does not spell out targets.${name} in just one place`);
  const { file, text, offset } = place;
  return { file, text, name, edits: checkedEdits(text, (now) => at(now, offset), from, to) };
}

/** Throws `Uneditable`. For a named target, `to` is its new value in the config. */
export function targetEdit(target: WrittenTarget, to: unknown, project: Project): TargetEdit {
  const { file } = target.position;
  const text = readText(file, project.limits);
  const value = valueIn(text, target);
  const inScript = value && "source" in value && /^targets(?:\.(\w+)|\[(["'])(.*)\2\])$/.exec(value.source);
  const name = inScript ? (inScript[1] ?? inScript[3]) : namedTargetIn(target.written);
  if (name !== undefined) return namedEdit(name, to, project);
  return { file, text, edits: checkedEdits(text, (now) => valueIn(now, target), target.written, to) };
}
