// Finds the element that a target which finds nothing probably means.
import { count, type Deadline, type Meant, quote, type SnaprefError, someLeaf, textOf } from "../../../base/index.ts";
import {
  durableTarget,
  keyOf,
  locate,
  type Page,
  type Query,
  sight,
  type SightedElement,
  type Sighting,
  sightLike,
} from "../../../browser/index.ts";
import { type Call, type ReadyStep, writeTarget } from "../../../dsl/index.ts";
import { targetText } from "../editing/target-text.ts";
import type { Remembered } from "../memory.ts";
import { comparable, type StepTarget, UNIQUE } from "../step-targets.ts";
import { changesExpectation, onlyReads } from "./expectations.ts";
import { judge, type Judgement } from "./judge.ts";
import { picksByData, proposals } from "./proposals.ts";
import { rewrite, type Rewritten } from "./rewrite.ts";

const SHORTEST_DATA = 3;

export interface Loss {
  target: StepTarget;
  /** What it found in the last passing run. */
  seen: Sighting;
  /** What all of the test's targets found then. */
  memory: Remembered[];
  /** The texts that the test has given the application so far. */
  entered: string[];
  ready: ReadyStep;
  call: Call;
  page: Page;
  deadline: Deadline;
}

export interface Suggestion {
  meant?: Meant;
  /** Only for an element that is clearly the same, and a target that can be written. */
  repair?: Rewritten;
  /** With no `meant`: what became of the element. */
  note?: string;
}

interface Candidate extends SightedElement {
  /** Its sighting, as it would be remembered. */
  now: Sighting;
  judgement: Judgement;
}

const inWords = ({ role, tag, name, words }: Sighting): string =>
  [role === "generic" ? `<${tag}>` : role, (name || words) && quote(name || words)].filter(Boolean).join(" ");

/** While a frame does not answer, the element may be in it. */
export async function findsAny(page: Page, query: Query, deadline: Deadline): Promise<boolean> {
  const { elements, complete, lostAnchor } = await locate(page, query, deadline);
  return elements.length > 0 || (!complete && !lostAnchor);
}

/** An element that is still there and does not show has not been renamed. */
async function isOnlyHidden({ page, target, seen, deadline }: Loss): Promise<boolean> {
  const { elements } = await locate(page, { ...target.query, includeHidden: true }, deadline);
  const sighted = await Promise.all(elements.slice(0, 20).map(sight));
  return sighted.some((each) => each?.sighting.tag === seen.tag && each.sighting.path[0] === seen.path[0]);
}

/** Those of the elements that a `within` such as a row's singles out from all others of their name. */
async function pinnedAmong(found: SightedElement[], { page, target, deadline }: Loss): Promise<Set<SightedElement>> {
  const { within, nth, near, name, text, label, css, testid } = target.query;
  const goesByName = (name ?? text ?? label) !== undefined && (nth ?? near ?? css ?? testid) === undefined;
  if (!within || !(goesByName || picksByData(within))) return new Set();
  const { elements } = await locate(page, { css: "*", within, includeHidden: true }, deadline);
  const keys = new Set(elements.map(keyOf));
  const inside = found.filter(({ element }) => keys.has(keyOf(element)));
  const isAlone = (one: SightedElement): boolean =>
    inside.every((other) => other === one || other.sighting.words !== one.sighting.words);
  return new Set(inside.filter(isAlone));
}

async function candidatesFor(loss: Loss): Promise<Candidate[]> {
  const { page, seen, deadline, ready, call } = loss;
  const found = await sightLike(page, seen, deadline);
  const pinned = await pinnedAmong(found, loss);
  return found
    .map((each) => {
      const now = comparable(each.sighting, call);
      return { ...each, now, judgement: judge(seen, now, { reads: onlyReads(ready), isPinned: pinned.has(each) }) };
    })
    .sort((a, b) => b.judgement.rank - a.judgement.rank || b.judgement.weight - a.judgement.weight);
}

/** The proposals whose one match is the candidate. */
async function provenTargets(
  { element, sighting }: Candidate,
  { page, target, seen, deadline }: Loss,
): Promise<Query[]> {
  const durable = await durableTarget(element, deadline);
  const proven: Query[] = [];
  for (const query of proposals(target.query, seen, sighting, durable?.positional ? undefined : durable?.query)) {
    const wide = seen.hidden ? { ...query, includeHidden: true } : query;
    const located = await locate(page, wide, deadline, { inReach: true }).catch(() => undefined);
    const [match, other] = located?.elements ?? [];
    const subject = match && !other ? await sight(match) : undefined;
    if (subject && keyOf(subject.element) === keyOf(element)) proven.push(query);
  }
  return proven;
}

function repairFrom(proven: Query[], { now }: Candidate, { target, seen, ready, call }: Loss): Rewritten | string {
  if (proven.length === 0) return "no target finds it and keeps the conditions of the old one";
  const harmless = proven.filter(
    (next) => !onlyReads(ready) || !changesExpectation(ready, target.query, next, seen, now),
  );
  if (harmless.length === 0) return "that could change what the step expects";
  const written = harmless.flatMap((next) => rewrite(target, next, ready.substitution) ?? []);
  if (written.length === 0) return "the part of the target that has changed comes from a variable";
  const [kept, { session, variables }] = [textOf(target.written), call];
  const isNewAndFleeting = (leaf: unknown): boolean =>
    !kept.includes(textOf(leaf)) && (session.redactor.reveals(textOf(leaf)) || textOf(leaf).includes(variables.unique));
  return (
    written.find((each) => !someLeaf(each.written, isNewAndFleeting)) ??
    "its new target would hold a secret, or a value of this run alone"
  );
}

/** A new name can be the application's fault: an item was not renamed, or a button did not go on to its next state. */
function signOfFault(now: Sighting, { seen, memory, entered, call }: Loss): string | undefined {
  if (now.words === seen.words) return undefined;
  const texts = [UNIQUE, ...comparable(entered, call).filter((text) => text.length >= SHORTEST_DATA)];
  const lost = texts.find((text) => seen.words.includes(text) && !now.words.includes(text));
  if (lost !== undefined && seen.kind !== "field")
    return `its name has lost ${quote(lost)}, which the test itself entered`;
  const isKnown = memory.some(
    (other) => other.seen.words === now.words && other.seen.page === now.page && now.words !== "",
  );
  return isKnown ? "the last passing run knew that name at another step" : undefined;
}

const isRival = (other: Judgement, best: Judgement): boolean =>
  other.rank >= best.rank && (other.verdict === "same" || other.rank === 1);

/** Undefined if the target is not lost after all. */
export async function suggest(loss: Loss): Promise<Suggestion | undefined> {
  const { page, target, seen, deadline } = loss;
  if ((await findsAny(page, target.query, deadline)) || (await isOnlyHidden(loss))) return undefined;
  const candidates = await candidatesFor(loss);
  const [same, likely] = (["same", "likely"] as const).map((verdict) =>
    candidates.filter(({ judgement }) => judgement.verdict === verdict),
  ) as [Candidate[], Candidate[]];
  const best = same[0] ?? likely[0];
  if (!best) {
    const heir = candidates.find(({ judgement }) => judgement.isInPlace);
    const instead = heir && `; ${inWords(heir.now)} is in its place, but ${heir.judgement.doubt}`;
    return {
      note: `in the last passing run it found ${inWords(seen)}${instead ?? ", and nothing here is that element"}`,
    };
  }

  const proven = await provenTargets(best, loss);
  const rivals = [...same, ...likely].filter((other) => other !== best && isRival(other.judgement, best.judgement));
  const outcome =
    best.judgement.doubt ??
    signOfFault(best.now, loss) ??
    (rivals.length > 0
      ? `${count(rivals.length, "other element")} could be meant too, such as ${inWords(rivals[0]?.now ?? seen)}`
      : repairFrom(proven, best, loss));
  const { why } = best.judgement;
  if (typeof outcome !== "string") return { meant: { target: targetText(outcome.written), why }, repair: outcome };
  const shown = proven[0] ? targetText(writeTarget(proven[0])) : inWords(best.now);
  return { meant: { target: shown, why, doubt: outcome } };
}

export function explainLoss({ details }: SnaprefError, suggestion: Suggestion | undefined): void {
  if (suggestion?.meant) details.meant = suggestion.meant;
  if (suggestion?.note) details.hint = [details.hint, suggestion.note].filter(Boolean).join("\n");
}
