// axe-core, run in our isolated world, where neither the page's policy nor its own copy of axe gets in the way.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type Deadline, nearestName, SnaprefError } from "../../base/index.ts";
import { unlessGone } from "../driver/errors.ts";
import { ENTRY_NAME } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { gather, scopesIn } from "../targets/frames.ts";
import type { ElementHandle, World } from "../model/world.ts";

export interface Violation {
  id: string;
  help: string;
  /** Their selectors. */
  elements: string[];
}

export interface AuditOptions {
  tags?: string[];
  ignore?: string[];
}

/** A frame is a part of a page, and need not be a whole one. */
const WHOLE_PAGE_RULES = [
  "bypass",
  "document-title",
  "html-has-lang",
  "landmark-one-main",
  "page-has-heading-one",
  "region",
];

const AUDIT = `async function(nodes, tags, ignore) {
  const rules = Object.fromEntries(ignore.map((id) => [id, { enabled: false }]));
  const include = nodes ? nodes.map(${ENTRY_NAME}.element).filter(Boolean) : document;
  const { violations } = await axe.run(include, { iframes: false, resultTypes: ["violations"], rules, ...(tags && { runOnly: tags }) });
  return JSON.stringify(violations.map(({ id, help, nodes }) => ({ id, help, elements: nodes.map(({ target }) => target.flat().join(" ")) })));
}`;
const KNOWN = `function() { return JSON.stringify(axe.getRules().map(({ ruleId, tags }) => [ruleId, tags])) }`;

/** No timer fires in a frame whose sandbox forbids scripts, and axe puts off each rule with one of no length. */
const TIMERS = `const setTimeout = (then, ms) => ms || !matchMedia("(scripting: none)").matches ? window.setTimeout(then, ms) : void Promise.resolve().then(then);`;

const loadedIn = new WeakSet<World>();
let source: string | undefined;

async function loadAxe(world: World): Promise<void> {
  source ??= readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
  if (!loadedIn.has(world)) await world.run(`function() { ${TIMERS} ${source}\n}`);
  loadedIn.add(world);
}

/** A misspelt tag would select no rule, and the audit could not fail. */
async function checkNames(world: World, { tags = [], ignore = [] }: AuditOptions): Promise<void> {
  const rules = JSON.parse(String(await world.run(KNOWN))) as [id: string, tags: string[]][];
  const lists = [
    ["tag", tags, rules.flatMap(([, own]) => own)],
    ["rule", ignore, rules.map(([id]) => id)],
  ] as const;
  for (const [kind, given, known] of lists) {
    const unknown = given.find((name) => !known.includes(name));
    const nearest = unknown && nearestName(unknown, known);
    if (unknown !== undefined)
      throw new SnaprefError("usage", `axe-core has no ${kind} ${JSON.stringify(unknown)}`, {
        hint: nearest && `did you mean ${nearest}?`,
      });
  }
}

/** What the page, or `scope` and the frames in it, breaks. Undefined if it changed meanwhile. */
export async function audit(
  page: Page,
  scope: ElementHandle | undefined,
  options: AuditOptions,
  deadline: Deadline,
): Promise<Violation[] | undefined> {
  const scopes = scope && [scope];
  // The frames are listed first, since an audit takes longer than a frame is given to answer.
  const parts: { world: World; nodes: number[] | null }[] = [];
  const { complete } = await gather(
    page,
    deadline,
    async (world, path) => {
      const nodes = scopesIn(world, path, scopes);
      if (nodes?.length !== 0) parts.push({ world, nodes });
      const frames = await world.call("query", { css: ":not(*)" }, nodes);
      return "invalid" in frames ? [] : frames;
    },
    (frame) => frame.visible && !frame.inert,
  );
  const violations: Violation[] = [];
  for (const { world, nodes } of parts) {
    const ignore = [...(options.ignore ?? []), ...(world.frame.parent ? WHOLE_PAGE_RULES : [])];
    const tags = options.tags?.length ? options.tags : null;
    const result = await loadAxe(world)
      .then(() => checkNames(world, options))
      .then(() => world.run(AUDIT, nodes, tags, ignore))
      .catch(unlessGone);
    if (!result) return undefined;
    violations.push(...(JSON.parse(result) as Violation[]));
  }
  return complete ? violations : undefined;
}
