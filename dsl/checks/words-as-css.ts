// Words that are read as CSS match nothing, so a check for their absence holds on every page.
import { nearestName, quote, unlikeness } from "../../base/index.ts";
import { type Query, ROLES, withInnerTargets } from "../../browser/index.ts";
import { Mistake } from "../schema/mistake.ts";
import { FINDERS } from "../targets/parse-text.ts";
import { doubtfulTags, isImpossible, isStandardTag, type Tag } from "../targets/tags.ts";

const KINDS = [...ROLES, ...FINDERS];

/** The role or kind of target that `word` is one slip away from. */
function misspeltKind(word: string): string | undefined {
  if (isStandardTag(word) || KINDS.includes(word)) return undefined;
  return KINDS.find((kind) => {
    const longest = Math.max(kind.length, word.length);
    // One letter more or another letter makes a short role a different word, such as `logo` or `node`.
    const isOtherWord =
      kind.length <= 4 && word.length >= kind.length && [...word].sort().join() !== [...kind].sort().join();
    return word.length > 2 && Math.round(unlikeness(word, kind) * longest) === 1 && !isOtherWord;
  });
}

/** A list such as `alert, dialg` or `.toast, alrt`. Roles cannot be listed in one target. */
function meantList(css: string): string | undefined {
  const parts = css.split(",").map((part) => part.trim());
  const isTarget = (part: string): boolean => ROLES.has(misspeltKind(part) ?? part) || /^[.#][\w-]+$/.test(part);
  if (parts.length < 2 || !parts.every((part) => /^[^\s"'()[\]]+$/.test(part))) return undefined;
  if (/^\p{Lu}/u.test(css) || !parts.some(isTarget)) return undefined;
  const meant = parts.map((part) => {
    const [tag] = doubtfulTags(part);
    return tag ? meantTarget(part, tag) : part;
  });
  return `${meant.join(" and ")}, each in a step of its own`;
}

/** The target that was probably meant by `css`, whose first doubtful tag is `tag`. */
function meantTarget(css: string, tag: Tag): string {
  const list = meantList(css);
  if (list) return list;
  const [first = "", ...others] = css.split(/\s+/);
  const isCapitalised = /^\p{Lu}/u.test(first);
  const kind = isCapitalised ? undefined : KINDS.includes(first) ? first : misspeltKind(first);
  if (kind && others.length > 0) return `${kind} ${quote(others.join(" "))}`;
  if (kind && ROLES.has(kind)) return kind;
  const before = css.slice(0, tag.at).replace(/[\s>]+$/, "");
  if (isCapitalised || before === "") return `text ${quote(css)}`;
  return `{ text: ${quote(css.slice(tag.at))}, within: ${quote(before)} }`;
}

/** Throws a `usage` error for a target that is surely words or a misspelt role. */
export function refuseWords(target: Query | undefined): void {
  for (const { css = "", mayBeWords, firstMatch } of withInnerTargets(target)) {
    // The field `selector` is CSS by its name, so it is only warned about.
    if (!mayBeWords || firstMatch) continue;
    const tags = doubtfulTags(css);
    // `My-Card` alone may be a tag. `Sign-in` is spelt as a word, and `Wi-Fi lost` stands among words.
    const mayBeCustomTag = (name: string): boolean =>
      /^[a-z].*-/i.test(name) && /.\p{Lu}/u.test(name) && tags.every((tag) => tag.name.includes("-"));
    const isWord = ({ name, at, isBare }: Tag): boolean =>
      isBare && (!/^[a-z]/.test(name) ? !mayBeCustomTag(name) : at === 0 && misspeltKind(name) !== undefined);
    const [first, word] = [tags[0], tags.find((tag) => isWord(tag) || isImpossible(tag))];
    if (!first || !word) continue;
    throw new Mistake(
      [],
      `${quote(css)} is read as CSS for the tag <${word.name}>, so it would count as absent whatever the page shows`,
      `write ${meantTarget(css, first)}; if it is CSS, write { css: ${quote(css)} }`,
    );
  }
}

export interface Doubt {
  /** If the page has a match for any of these, hidden or not, the target is taken for CSS. */
  signs: Query[];
  warning: string;
}

function signsOf({ name, nameOf }: Tag): Query[] {
  if (isStandardTag(name)) return nameOf ? [{ css: `${nameOf} ${name}` }] : [];
  // A spinner in a button is mostly absent, but other tags of its family, with the same prefix, are there.
  const family = nameOf && /^[a-z\d]+-/.exec(name)?.[0];
  return [{ css: name }, ...(family ? [{ xpath: `(//*[starts-with(local-name(), "${family}")])[1]` }] : [])];
}

/** For each tag of a target that may or may not be the page's own: what to say if the page has none. */
export function unknownTagWarnings(target: Query): Doubt[] {
  return withInnerTargets(target).flatMap(({ css = "", mayBeWords }) => {
    const tags = mayBeWords ? doubtfulTags(css).filter((tag) => signsOf(tag).length > 0) : [];
    return tags.map((tag) => {
      const role = tag.name === css ? nearestName(css, ROLES) : undefined;
      const meant = role && unlikeness(css, role) <= 0.3 ? role : meantTarget(css, tags[0] ?? tag);
      const where = tag.nameOf ? ` inside a <${tag.nameOf}>` : "";
      const warning = `${quote(css)} is read as CSS, and the page has no <${tag.name}> tag${where}: write ${meant}, or { css: ${quote(css)} } if it is CSS`;
      return { signs: signsOf(tag), warning };
    });
  });
}
