// Letter case and the `is…` tests. As in Go, a letter maps to one letter: "ß".upper() is "ß".
import { makeText, spend } from "../budget.ts";
import type { Native } from "../values/callable.ts";
import { type Natives, positional } from "./arguments.ts";

/** The digraphs Ǆ, Ǉ, Ǌ and Ǳ have a third form, for the start of a word. */
const TITLE_FORMS = new Map(Array.from("ǅǈǋǲ", (title) => [title.toLowerCase(), title]));

function mapLetters(text: string, convert: (text: string) => string): string {
  makeText(text.length);
  if (!/[^ -~\s]/.test(text)) return convert(text);
  spend(text.length * 10);
  return text.replace(/\p{Cased}/gu, (letter) => (convert(letter).length === letter.length ? convert(letter) : letter));
}

const lower = (text: string): string => mapLetters(text, (part) => part.replaceAll("İ", "i").toLowerCase());
const upper = (text: string): string => mapLetters(text, (part) => part.toUpperCase());

function capitalize(text: string): string {
  const [first = ""] = text;
  spend(20);
  return (TITLE_FORMS.get(first.toLowerCase()) ?? upper(first)) + lower(text.slice(first.length));
}

const title = (text: string): string => text.replace(/\p{Cased}+/gu, capitalize);

const converting = (convert: (text: string) => string): Native<string> => positional(0, 0, convert);

const testing = (holds: (text: string) => boolean): Native<string> =>
  positional(0, 0, (text) => {
    spend(text.length);
    return holds(text);
  });

const lacking = (other: RegExp): Native<string> => testing((text) => text !== "" && !other.test(text));

const unchangedBy = (convert: (text: string) => string): Native<string> =>
  testing((text) => /\p{Cased}/u.test(text) && convert(text) === text);

export const STRING_CASE_METHODS: Natives<string> = {
  capitalize: converting(capitalize),
  lower: converting(lower),
  title: converting(title),
  upper: converting(upper),
  isalnum: lacking(/[^\p{L}\p{Nd}]/u),
  isalpha: lacking(/\P{L}/u),
  isdigit: lacking(/\P{Nd}/u),
  isspace: lacking(/\P{White_Space}/u),
  islower: unchangedBy(lower),
  istitle: unchangedBy(title),
  isupper: unchangedBy(upper),
};
