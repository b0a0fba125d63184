// Almost any words are valid CSS: `Payment failed` selects a <failed> inside a <payment>.
import { htmlTagNames } from "html-tag-names";
import { mathmlTagNames } from "mathml-tag-names";
import { svgTagNames } from "svg-tag-names";

const STANDARD = [...htmlTagNames, ...svgTagNames, ...mathmlTagNames];
const STANDARD_TAGS: ReadonlySet<string> = new Set(STANDARD.map((tag) => tag.toLowerCase()));

/** Escapes, quoted texts, and what is in square or round brackets. */
const NOT_A_TAG = /\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\[(?:"[^"]*"|'[^']*'|[^\]])*\]|\([^)]*\)/gs;
const TAG = /(?<=^|[\s>+~,])\p{L}[\p{L}\p{M}\p{N}_-]*(?=$|[\s>+~,.#:[])/gu;

/** Roles and kinds of target that are also tags, and that hold little but text. */
const ROLE_AND_WORDS = /^(button|label|link|img|option|text) +(?=[a-z][\w-]*(?: +[\p{L}\w-]+)*$)/u;
const HOLDS_NOTHING = ["link", "img"];
const USUAL_INSIDE =
  `a abbr b br button canvas circle code div em g h1 h2 h3 h4 h5 h6 i img input kbd li mark meter output p
  path picture progress select slot small span strong sub sup svg textarea textpath time tspan u ul use`.split(/\s+/);

export interface Tag {
  name: string;
  /** Its offset in the selector. */
  at: number;
  /** It has no class, id, attribute or pseudo-class, and so may be a plain word. */
  isBare: boolean;
  /** The role before it, if it is more likely that role's name than a tag inside it, as in `button save-draft`. */
  nameOf?: string;
}

/** Whether a tag can never be where the selector looks for it, as in `link details`. */
export function isImpossible({ nameOf = "" }: Tag): boolean {
  return HOLDS_NOTHING.includes(nameOf);
}

function unquotedNameAt(css: string): { role: string; at: number } | undefined {
  const [head, role] = ROLE_AND_WORDS.exec(css) ?? [];
  if (head === undefined || role === undefined) return undefined;
  const [word = ""] = css.slice(head.length).split(" ", 1);
  return HOLDS_NOTHING.includes(role) || !USUAL_INSIDE.includes(word) ? { role, at: head.length } : undefined;
}

export function isStandardTag(name: string): boolean {
  return STANDARD_TAGS.has(name.toLowerCase());
}

/**
 * The tags of a selector that are not standard or custom elements, that are spelt as a word is, like `Summary`, or that
 * stand where a role's name would.
 */
export function doubtfulTags(css: string): Tag[] {
  const outline = css.replace(NOT_A_TAG, (part) => (part.startsWith("[") ? "[" : "\\").repeat(part.length));
  const unquoted = unquotedNameAt(css);
  return [...outline.matchAll(TAG)]
    .map(({ 0: name, index: at }) => ({
      name,
      at,
      isBare: !/^[.#:[]\S/.test(outline.slice(at + name.length)),
      nameOf: at === unquoted?.at ? unquoted.role : undefined,
    }))
    .filter(({ name, isBare, nameOf }) => {
      const isSpeltAsWord = isBare && /^\p{Lu}.*\p{Ll}/u.test(name);
      return isSpeltAsWord || nameOf !== undefined || !(isStandardTag(name) || /^[a-z].*-/i.test(name));
    });
}
