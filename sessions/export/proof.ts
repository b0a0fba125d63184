// A ref is useless in a playbook, so this finds a lasting target for each element. It does so before the step runs,
// while the page is still as the caller saw it.
import type { Deadline } from "../../base/index.ts";
import {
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

const isBrittle = (query: Query): boolean =>
  withInnerTargets(query).some(({ css, xpath, nth }) => (css ?? xpath ?? nth) !== undefined);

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
  }
  return proof;
}

async function bettered(page: Page, query: Query, deadline: Deadline): Promise<Proof | undefined> {
  const [element] = (await locate(page, query, deadline, { inReach: true })).elements;
  const found = element && (await durableTarget(element, deadline));
  const isBetter = found && !found.positional && (found.query.css === undefined || query.nth !== undefined);
  return element && isBetter ? { ...found, ifActedOn: page.context.refs.resolved(element) } : undefined;
}

export function targetsOf({ verb, fields }: ReadyStep): Query[] {
  const queries: Query[] = [];
  convertKinds(fieldsSchema(verb), fields, { target: (query) => queries.push(query as Query) });
  return queries;
}

/** Never fails: whatever is wrong with a target, the step itself reports. */
export async function proveTargets(ready: ReadyStep, context: BrowserContext | undefined): Promise<Map<Query, Proof>> {
  const proofs = new Map<Query, Proof>();
  const page = context?.currentPage;
  if (!page || page.main.pending) return proofs;
  for (const query of targetsOf(ready)) {
    const isActedOn = ready.grant === "drive" && query === ready.fields.target;
    const prove = holdsRef(query) ? withoutRefs : isActedOn && isBrittle(query) ? bettered : undefined;
    if (!prove) continue;
    ready.deadline.waitingFor("the page to answer", () => page.notAnswering());
    const proof = await prove(page, query, ready.deadline).catch(() => undefined);
    if (proof) proofs.set(query, proof);
  }
  return proofs;
}
