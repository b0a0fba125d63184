import { adoptVerb, CORE_VERBS, type Verb, VerbRegistry } from "../dsl/index.ts";
import { record, shot } from "../packs/index.ts";
import { jobPosting, skill } from "../skills/index.ts";

/** In the order of the reference. */
export const BUILT_IN_VERBS = [...CORE_VERBS, shot, record, skill, jobPosting] as const satisfies readonly Verb[];

/** No user's verb has ever had one of these names. Any later built-in verb gives way to a user's of the same name. */
const FIRST_RELEASE_VERBS = new Set(
  `navigate back forward reload fetch click click_text click_xpath hover tap scroll drag focus fill type press check
  uncheck select upload download download_release dialog select_page new_page close_page wait wait_text wait_xpath text
  find snapshot eval console screenshot assert_visible assert_hidden assert_text assert_value assert_count
  assert_attribute assert_state assert_url assert_title assert_that assert_request assert_screenshot assert_snapshot
  assert_accessible request mock offline viewport clock set include shot record skill job_posting`.split(/\s+/),
);

/** The built-in verbs and the user's own. Throws a `usage` error for a faulty definition. */
export function createRegistry(userVerbs: readonly Verb[] = []): VerbRegistry {
  const own = userVerbs.map(adoptVerb);
  const stays = ({ name }: Verb): boolean => FIRST_RELEASE_VERBS.has(name) || !own.some((verb) => verb.name === name);
  return new VerbRegistry([...BUILT_IN_VERBS.filter(stays), ...own]);
}

/** The built-in verbs and those of a config, for a thread or a process that has only the config's plain settings. */
export async function registryFrom(configFile: string | undefined): Promise<VerbRegistry> {
  if (!configFile) return createRegistry();
  const { importConfig } = await import("./config/import.ts");
  return createRegistry((await importConfig(configFile)).config.verbs);
}
