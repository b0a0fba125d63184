// A ref is useless in a playbook, so this finds a lasting target for each element. It does so before the step runs,
// while the page is still as the caller saw it.
import type { Deadline } from "../../base/index.ts";
import {
  basisOfCss,
  basisOfLine,
  type BrowserContext,
  type DurableTarget,
  durableTarget,
  holdsRef,
  INNER_KEYS,
  locate,
  type Page,
  type Query,
  withInnerTargets,
} from "../../browser/index.ts";
import { convertKinds, fieldsSchema, type ReadyStep } from "../../dsl/index.ts";

export interface Proof extends DurableTarget {
  /** Set if the step's own target was not a ref. The new target replaces it only if the step then acts on this ref. */
  ifActedOn?: string;
}

type Basis = ReturnType<typeof basisOfCss> | "name";
const WEAKEST_FIRST: Basis[] = ["position", "generated", "styling", "numbered", "stable", "name"];

function basisOfLevel({ css, xpath, nth, name, details }: Query): Basis {
  if (nth !== undefined || /\[\s*(\d|last\(|position\()|(following|preceding)-sibling/.test(xpath ?? ""))
    return "position";
  if (css !== undefined) return basisOfCss(css);
  if (xpath === undefined) return typeof name === "string" ? basisOfLine(name, details) : "name";
  const tests = xpath.match(/@[\w-]+\s*=\s*("[^"]*"|'[^']*')/g) ?? [];
  return basisOfCss(tests.map((test) => `[${test.slice(1)}]`).join(""));
}

/** What a target depends on, by its weakest part. */
export function basisOf(query: Query): Basis {
  const levels = withInnerTargets(query).map(basisOfLevel);
  return WEAKEST_FIRST.find((basis) => levels.includes(basis)) ?? "name";
}

async function withoutRefs(page: Page, query: Query, deadline: Deadline): Promise<Proof | undefined> {
  if (query.ref !== undefined) return durableTarget(page.context.refs.element(query.ref, page), deadline);
  const proof: Proof = { query: { ...query }, positional: false };
  for (const key of INNER_KEYS) {
    const part = query[key];
    if (!part || !holdsRef(part)) continue;
    const inner = await withoutRefs(page, part, deadline);
    // Inside `has`, a scope or a position would be counted from another place than it was proven from.
    if (!inner || (key === "has" && (inner.query.within ?? inner.query.nth) !== undefined)) return undefined;
    proof.query[key] = inner.query;
    proof.positional ||= inner.positional;
    proof.numbered ||= inner.numbered;
  }
  return proof;
}

/** A target that the caller wrote is replaced only by one that is likelier to last. */
async function bettered(page: Page, query: Query, deadline: Deadline): Promise<Proof | undefined> {
  const [element, rival] = (await locate(page, query, deadline, { inReach: true, prefersLines: true })).elements;
  if (!element || (rival && !query.firstMatch)) return undefined;
  const ifActedOn = page.context.refs.resolved(element);
  // The first of several matches is a position too.
  const basis = rival ? "position" : basisOf(query);
  const asGiven = { query: { ...query, firstMatch: undefined }, positional: basis === "position", ifActedOn };
  if (basis === "stable") return asGiven;
  const found = await durableTarget(element, deadline);
  if (!found || found.positional) return rival ? { ...asGiven, query: { ...asGiven.query, nth: 0 } } : asGiven;
  const isWeak = basis === "position" || basis === "generated";
  const isStronger = basisOf({ ...found.query, within: undefined }) === "name" || basisOf(found.query) === "stable";
  return isWeak || (isStronger && !found.numbered) ? { ...found, ifActedOn } : asGiven;
}

export function targetsOf({ verb, fields }: ReadyStep): Query[] {
  const queries: Query[] = [];
  convertKinds(fieldsSchema(verb), fields, { target: (query) => queries.push(query as Query) });
  return queries;
}

/** Whether input goes to this target's element. In a check, a position may be the very thing that is checked. */
export const isActedOn = ({ grant, fields }: ReadyStep, query: Query): boolean =>
  grant === "drive" && (query === fields.target || query === fields.to);

/** Never fails: whatever is wrong with a target, the step itself reports. */
export async function proveTargets(ready: ReadyStep, context: BrowserContext | undefined): Promise<Map<Query, Proof>> {
  const proofs = new Map<Query, Proof>();
  const page = context?.currentPage;
  if (!page || page.main.pending) return proofs;
  for (const query of targetsOf(ready)) {
    const prove = holdsRef(query)
      ? withoutRefs
      : isActedOn(ready, query) && basisOf(query) !== "name"
        ? bettered
        : undefined;
    if (!prove) continue;
    ready.deadline.waitingFor("the page to answer", () => page.notAnswering());
    const proof = await prove(page, query, ready.deadline).catch(() => undefined);
    // A step reports only its main element.
    if (proof) proofs.set(query, query === ready.fields.target ? proof : { ...proof, ifActedOn: undefined });
  }
  return proofs;
}
