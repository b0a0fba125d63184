import { type Deadline, isMap, quote, REDACTED, SnaprefError, Unmet } from "../base/index.ts";
import { type ElementHandle, evaluate, isNotReady, locate, type Page, retry } from "../browser/index.ts";
import { callerEnv, pageAt, type StepContext, withDetails } from "../dsl/index.ts";
import { GENERIC_SKILL, skillForHost, skillNamed, userSkillsFolder } from "./find.ts";
import { loadSkill, type Selector, type Skill } from "./load.ts";

const DEFAULT_WAIT_MS = 10_000;

type Extracted = Record<string, unknown>;

export async function runSkill(
  { url, name, wait_for }: { url?: string; name?: string; wait_for?: number },
  context: StepContext,
): Promise<{ domain: string; url: string; fields: Extracted }> {
  const userFolder = userSkillsFolder(callerEnv(context.policy, "SNAPREF_SKILLS"));
  const { hostname } = new URL(url ?? (await context.page()).url);
  const own = name === undefined ? skillForHost(hostname, userFolder) : undefined;
  if (name === undefined && !own)
    context.note({ warnings: [`${userFolder} has no skill for ${quote(hostname)}, so the generic one was used`] });
  const skill = loadSkill(own ?? skillNamed(name ?? GENERIC_SKILL, userFolder), context.settings.limits);

  const page = await pageAt(context, url);
  const wait = context.deadline.child(wait_for ?? DEFAULT_WAIT_MS, `the skill ${skill.name}`);
  try {
    const fields = await retry(page, wait, "the skill's fields", () => extract(skill, page, wait));
    return { domain: own ? skill.name : hostname, url: context.redactor.url(page.url), fields };
  } finally {
    wait.dispose();
  }
}

async function extract(skill: Skill, page: Page, deadline: Deadline): Promise<Extracted | Unmet> {
  const where = page.context.showUrl(page.url);
  const entries: [string, unknown][] = [];
  for (const selector of skill.selectors) {
    const { field, required, all, position } = selector;
    const values = await select(page, selector, deadline).catch((error: unknown) => {
      throw error instanceof SnaprefError && error.errorClass === "usage" ? withDetails(error, { position }) : error;
    });
    if (required && !values.some(Boolean)) {
      const problem = values.length > 0 ? "is empty" : "matches nothing";
      const message = `the required field ${quote(field)} is missing: ${selector.selector} ${problem} on ${where}`;
      return new Unmet(() => new SnaprefError("selector", message, { position }));
    }
    entries.push([field, all ? values : (values[0] ?? null)]);
  }
  if (!skill.script) return Object.fromEntries(entries);

  const { file, js } = skill.script;
  const value = await evaluate(page, js, undefined, deadline).catch((thrown: unknown) => {
    const error = SnaprefError.from(thrown);
    throw error.errorClass === "product" ? withDetails(error, { hint: `the code is in ${file}` }) : error;
  });
  if (value === null)
    return new Unmet(() => new SnaprefError("selector", `the skill ${skill.name} found nothing on ${where}`));
  return { ...Object.fromEntries(entries), ...(isMap(value) ? value : { value }) };
}

/** A visible match is preferred. If there is none, a hidden one counts, such as a `meta` element. */
async function select(page: Page, { query, all, attribute }: Selector, deadline: Deadline): Promise<(string | null)[]> {
  let { elements } = await locate(page, query, deadline);
  if (elements.length === 0) ({ elements } = await locate(page, { ...query, includeHidden: true }, deadline));
  return Promise.all(elements.slice(0, all ? undefined : 1).map((element) => read(element, attribute)));
}

/** The attribute if one is named; otherwise a field's value, the text, or a `content` attribute. */
async function read({ world, node }: ElementHandle, attribute: string | undefined): Promise<string | null> {
  const named = await world.call("attribute", node, attribute ?? "content");
  if (isNotReady(named)) return null;
  if (attribute !== undefined) return named.secret ? REDACTED : named.read;
  const [text, value] = await Promise.all([world.call("text", node), world.call("value", node)]);
  if (isNotReady(text) || isNotReady(value)) return null;
  const held = value.read && (value.read.secret ? REDACTED : String(value.read.text));
  return text.read.trim() || (held ?? named.read ?? "");
}
