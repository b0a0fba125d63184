// Whether an element is clearly the one that was seen earlier. These are rules and not a sum of likenesses, because no
// amount of likeness makes up for one sign that it does something else.
import { quote } from "../../../base/index.ts";
import type { Sighting } from "../../../browser/index.ts";
import { classesOf, hasSameClasses, hasSameRegion, keptNeighbours, otherOwner, placeOf } from "./surroundings.ts";
import {
  compareNames,
  describes,
  tellingWords,
  isDestructive,
  isRelated,
  type Likeness,
  namesAction,
  newMatter,
  onlyAcknowledges,
  onlyCommits,
} from "./wording.ts";

/** `same` may be tried, `likely` is only named, and `other` is neither. */
export interface Judgement {
  verdict: "same" | "likely" | "other";
  /** What speaks for it, as a sentence. */
  why: string;
  /** What speaks against it. */
  doubt?: string;
  /** How many things speak for it. */
  weight: number;
  /** 3 for the same id or purpose, 2 for the same name, 1 for a like one. Two of one rank cannot be told apart. */
  rank: number;
  isInPlace: boolean;
}

export interface Circumstances {
  /** The step reads the element, and sends it no input. */
  reads: boolean;
  /** The target's own `within` holds this element, and no other of its name. */
  isPinned: boolean;
}

/** Attributes that name an element for the page's code, and those that say what it does. */
const MARKS = ["id", "testid"];
const IDS = [...MARKS, "aria-controls"];
const PURPOSES = [
  "name",
  "value",
  "href",
  "formaction",
  "data-action",
  "data-command",
  "data-id",
  "data-key",
  "data-value",
];
const LEADS_NOWHERE = /^(#|javascript:.*|on)$/;
const WARNING_CLASS = /danger|destruct|delete|remove|negative/i;
const ROLE_FAMILIES = [
  ["button", "link", "menuitem", "tab", "generic"],
  ["textbox", "searchbox", "combobox", "spinbutton"],
  ["checkbox", "switch", "menuitemcheckbox"],
  ["radio", "menuitemradio"],
];

const nameOf = ({ name, words }: Sighting): string => name || words;

function valueOf({ attributes }: Sighting, key: string): string | undefined {
  const value = attributes[key];
  return value === undefined || LEADS_NOWHERE.test(value) ? undefined : value;
}

/** The attributes that show it to be the same one. An id with a number may count rows or renders. */
function sharedMarks(was: Sighting, is: Sighting): string[] {
  return [...MARKS, ...PURPOSES, "onclick", "aria-controls"].filter((key) => {
    const value = valueOf(was, key);
    const isTelling = value !== undefined && !value.includes("[redacted]") && !(IDS.includes(key) && /\d/.test(value));
    return isTelling && value === valueOf(is, key);
  });
}

function changed(was: Sighting, is: Sighting, keys: string[]): string[] {
  return keys.filter((key) => valueOf(was, key) && valueOf(is, key) && valueOf(was, key) !== valueOf(is, key));
}

const likenessOf = (was: Sighting, is: Sighting, key: string): Likeness =>
  compareNames(...([was, is].map((each) => (valueOf(each, key) ?? "").replace(/\d+/g, "")) as [string, string]), {
    isField: was.kind !== "control",
  });

const isUnaltered = (was: Sighting, is: Sighting): boolean =>
  was.tag === is.tag && hasSameClasses(was, is) && was.attributes.type === is.attributes.type;

const submitsSameForm = (was: Sighting, is: Sighting): boolean =>
  Boolean(was.submits && is.submits && was.form?.length) && was.form?.join() === is.form?.join();

/** A form's button does what its form does, and a search box searches, however they are worded. */
function namesOf(was: Sighting, is: Sighting): Likeness {
  const names = compareNames(nameOf(was), nameOf(is), { isField: was.kind === "field" });
  const hasSameCode = [...MARKS, ...PURPOSES, "onclick"].every((key) => valueOf(was, key) === valueOf(is, key));
  const isUnmoved = placeOf(was, is) === "exact" && hasSameRegion(was, is) && was.before === is.before;
  if (isRelated(names) || !hasSameCode || !isUnmoved || !isUnaltered(was, is)) return names;
  // With a word in common, the other words may say what is searched.
  if (was.role === "searchbox" && names === "unknown" && !describes(nameOf(was), nameOf(is))) return "synonym";
  return submitsSameForm(was, is) && onlyCommits(nameOf(was), nameOf(is)) ? "synonym" : names;
}

function isSameKind(was: Sighting, is: Sighting): boolean {
  if ((was.kind === "field") !== (is.kind === "field")) return false;
  const isAlone = ({ attributes: { type = "" } }: Sighting): string => (/password|file|reset/.test(type) ? type : "");
  if (isAlone(was) !== isAlone(is)) return false;
  return was.role === is.role || ROLE_FAMILIES.some((roles) => roles.includes(was.role) && roles.includes(is.role));
}

/** Whether the last passing run saw it too, beside the element that is looked for. */
function wasThereBefore(was: Sighting, is: Sighting, marks: string[]): boolean {
  const { id, testid } = is.attributes;
  const hasOwnMark = marks.some((key) => MARKS.includes(key)) && was.twins === 0;
  return (
    (is.words !== was.words && was.peers.includes(is.words) && !hasOwnMark) ||
    (id !== was.attributes.id && !/\d/.test(id ?? "") && was.peers.includes(`#${id}`)) ||
    (testid !== was.attributes.testid && was.peers.includes(`@${testid}`))
  );
}

/** A sign that it does something else, whatever else is alike. */
function objection(was: Sighting, is: Sighting, names: Likeness): string | undefined {
  if (names === "opposed") return `${quote(nameOf(is))} says something other than ${quote(nameOf(was))}`;
  if (names !== "same" && is.disabled && !was.disabled) return "it has another name and is disabled";
  const warns = (each: Sighting): boolean => classesOf(each).some((name) => WARNING_CLASS.test(name));
  if (warns(is) && !warns(was) && !isDestructive(nameOf(was))) return "it is styled as a dangerous action";
  // A route or a field may be renamed, but `/orders/8` is not `/orders/7`.
  const isOfOtherItem = (key: string): boolean =>
    key.startsWith("data-") || compareNames(valueOf(was, key) ?? "", valueOf(is, key) ?? "") === "opposed";
  const [purpose] = changed(was, is, PURPOSES).filter((key) =>
    names === "same" ? isOfOtherItem(key) : key !== "name" || !["same", "synonym"].includes(likenessOf(was, is, key)),
  );
  const isAlarming = (key: string): boolean =>
    isDestructive(valueOf(is, key) ?? "") && !isDestructive(`${nameOf(was)} ${valueOf(was, key) ?? ""}`);
  const mark =
    [...MARKS, ...PURPOSES, "onclick", "icon", "title"].find(isAlarming) ??
    changed(was, is, [...MARKS, "icon"]).find((key) => names !== "same" && likenessOf(was, is, key) === "opposed");
  const key = purpose ?? mark;
  return key && `its ${key} is ${quote(valueOf(is, key) ?? "")}`;
}

/** A like name may still be that of a notice's "OK", or of a button for something that was not there before. */
function mayHaveOtherJob(was: Sighting, is: Sighting): boolean {
  const followsOtherText = placeOf(was, is) !== "exact" || was.before !== is.before;
  if (onlyAcknowledges(nameOf(is)) && followsOtherText && !is.submits) return true;
  const subjects = [nameOf(was), was.page, was.region, was.dialog ?? "", ...(was.form ?? []), ...was.around];
  return newMatter(nameOf(is), subjects) !== undefined;
}

/** What is lacking for a control or a field to be clearly the same. */
function doubtOfControl(was: Sighting, is: Sighting, names: Likeness, marks: string[]): string | undefined {
  const [place, isMarked] = [placeOf(was, is), marks.length > 0];
  const looksSame = isUnaltered(was, is);
  if (names === "same" && nameOf(was) !== "") {
    const hasNewIdentity = changed(was, is, [...MARKS, ...PURPOSES]).length > 0 || was.role !== is.role;
    const isLost = place === "elsewhere" && !hasSameRegion(was, is) && hasNewIdentity && !isMarked;
    return isLost ? "only its name is the same" : undefined;
  }
  if (names === "same") {
    const hasSameIcon = was.attributes.icon === is.attributes.icon && was.attributes.title === is.attributes.title;
    const isRenamed = changed(was, is, MARKS).every((key) => isRelated(likenessOf(was, is, key)));
    const isSure = hasSameIcon && (isMarked || (place === "exact" && looksSame && isRenamed));
    return isSure ? undefined : "it has no name to tell by";
  }
  if (was.submits !== is.submits && !isMarked) return "only one of the two submits the form";
  // Any two plain buttons look the same.
  const isDistinct = was.kind === "field" || was.submits || classesOf(was).length > 0;
  const mayHaveMoved = names === "synonym" && hasSameRegion(was, is) && looksSame && isDistinct;
  if (place === "elsewhere" && !isMarked && !mayHaveMoved) return "both its name and its place have changed";
  const hasOtherMark = changed(was, is, MARKS).some((key) => !isRelated(likenessOf(was, is, key)));
  if (hasOtherMark && !isMarked && names !== "synonym") return "both its name and its id have changed";
  const unproven = `nothing shows that ${quote(nameOf(is))} does what ${quote(nameOf(was))} did`;
  const isWeak = names === "unknown" ? marks.every((key) => IDS.includes(key)) : !isMarked;
  if (was.kind === "control" && isWeak && mayHaveOtherJob(was, is)) return unproven;
  if (names === "synonym") return undefined;
  if (isDestructive(nameOf(was))) return names === "reworded" && isMarked ? undefined : unproven;
  if (names === "reworded") return isMarked || looksSame || submitsSameForm(was, is) ? undefined : unproven;
  // An id must vouch for the verb or the changed words: `main` names a place, and `ticket` fits any verb.
  const tellsJob = (key: string): boolean =>
    was.kind === "field" ||
    !IDS.includes(key) ||
    describes(valueOf(is, key) ?? "", tellingWords(nameOf(was), nameOf(is)));
  if (marks.some(tellsJob))
    return place !== "elsewhere" || hasSameRegion(was, is) || !namesAction(nameOf(was)) ? undefined : unproven;
  return unproven;
}

/** What is read is known by its text, so that must be the same, or else all that is around it. */
function doubtOfContent(was: Sighting, is: Sighting, marks: string[]): string | undefined {
  const place = placeOf(was, is);
  const hasSameText = was.words === is.words;
  if (marks.length > 0) return undefined;
  if (place === "exact" && was.before === is.before && (hasSameText || was.tag === is.tag)) return undefined;
  if (hasSameText && was.words !== "" && place !== "elsewhere" && was.before === is.before) return undefined;
  return hasSameText ? "its place has changed too" : "its text and its place have changed too";
}

const listed = (items: string[]): string => new Intl.ListFormat("en-GB").format(items);

function likenesses(was: Sighting, is: Sighting, names: Likeness, marks: string[]): string[] {
  const signs = {
    [was.kind === "content" ? "text" : "name"]: names === "same" && nameOf(was) !== "",
    role: was.role === is.role && was.role !== "generic",
    class: hasSameClasses(was, is) && classesOf(was).length > 0,
    form: was.submits && is.submits,
    place: placeOf(was, is) === "exact",
  };
  return [...marks, ...Object.keys(signs).filter((sign) => signs[sign])].map((sign, index) =>
    index < marks.length && sign === "name" ? "name attribute" : sign,
  );
}

export function judge(was: Sighting, is: Sighting, { reads, isPinned }: Circumstances): Judgement {
  const isContent = reads && was.kind === "content";
  const names = namesOf(was, is);
  const [marks, place] = [sharedMarks(was, is), placeOf(was, is)];
  const [same, neighbours] = [likenesses(was, is, names, marks), keptNeighbours(was, is)];
  const why = listed(
    [
      same.length > 0 && `has the same ${listed(same)} as what the target found in the last passing run`,
      names !== "same" && isRelated(names) && `has a name like ${quote(nameOf(was))}`,
      neighbours.length > 0 && `is still next to ${listed(neighbours.map(quote))}`,
    ].filter((part) => part !== false),
  );
  const weight = same.length + marks.length + neighbours.length + (isRelated(names) ? 2 : 0);
  // A new wrapper has the same text as what it wraps.
  const hasOwnName = names === "same" && (!isContent || was.tag === is.tag);
  const rank = marks.length > 0 ? 3 : hasOwnName ? 2 : Number(isRelated(names));
  const found = { why: `it ${why}`, weight, rank, isInPlace: place === "exact" };

  const against =
    (!(isContent ? is.kind === "content" : isSameKind(was, is)) && "it is another kind of element") ||
    (wasThereBefore(was, is, marks) && "the last passing run saw it too, as another element") ||
    (!isContent && objection(was, is, names)) ||
    otherOwner(was, is, isPinned);
  if (against) return { ...found, verdict: "other", doubt: against };
  const doubt = isContent ? doubtOfContent(was, is, marks) : doubtOfControl(was, is, names, marks);
  if (!doubt) return { ...found, verdict: "same" };
  const isLikely = marks.length > 0 || place === "exact" || (isRelated(names) && nameOf(was) !== "");
  return { ...found, verdict: isLikely ? "likely" : "other", doubt };
}
