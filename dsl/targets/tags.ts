// Almost any words are valid CSS: `Payment failed` selects a <failed> inside a <payment>.
import { htmlTagNames } from "html-tag-names";
import { mathmlTagNames } from "mathml-tag-names";
import { svgTagNames } from "svg-tag-names";

const STANDARD = [...htmlTagNames, ...svgTagNames, ...mathmlTagNames];
const STANDARD_TAGS: ReadonlySet<string> = new Set(STANDARD.map((tag) => tag.toLowerCase()));

/** Escapes, quoted texts, and what is in square or round brackets. */
const NOT_A_TAG = /\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\[(?:"[^"]*"|'[^']*'|[^\]])*\]|\([^)]*\)/gs;
const TAG = /(?<=^|[\s>+~,])\p{L}[\p{L}\p{M}\p{N}_-]*(?=$|[\s>+~,.#:[])/gu;

export interface Tag {
  name: string;
  /** Its offset in the selector. */
  at: number;
  /** It has no class, id, attribute or pseudo-class, and so may be a plain word. */
  isBare: boolean;
}

export function isStandardTag(name: string): boolean {
  return STANDARD_TAGS.has(name.toLowerCase());
}

/** The tags of a selector that are not standard or custom elements, or that are spelt as a word is, like `Summary`. */
export function doubtfulTags(css: string): Tag[] {
  const outline = css.replace(NOT_A_TAG, (part) => (part.startsWith("[") ? "[" : "\\").repeat(part.length));
  return [...outline.matchAll(TAG)]
    .map(({ 0: name, index: at }) => ({ name, at, isBare: !/^[.#:[]\S/.test(outline.slice(at + name.length)) }))
    .filter(({ name, isBare }) => {
      const isSpeltAsWord = isBare && /^\p{Lu}.*\p{Ll}/u.test(name);
      return isSpeltAsWord || !(isStandardTag(name) || /^[a-z].*-/i.test(name));
    });
}
