import { Redactor, shellWord } from "../../base/index.ts";
import type { AttemptResult } from "../../dsl/index.ts";
import type { TestInfo } from "../../reporters/index.ts";
import { browserFromEnvironment, type Project } from "../../project/index.ts";

/** A variable is written out only if the attempt itself showed it unmasked. A secret one is read from the environment. */
function variableWord(name: string, value: unknown, attempt: AttemptResult): string {
  const text = String(value);
  if (attempt.vars?.[name] === text) return shellWord(`${name}=${text}`);
  return `${shellWord(`${name}=`)}"$${name.toUpperCase().replace(/\W/g, "_")}"`;
}

/** A hosted browser's URL may hold an API key in any of its parts, so only a plain debugging address is written out. */
function connectWord(address: string): string {
  const { href, origin, pathname } = new URL(address);
  const isPlain = href === origin + pathname && /^\/(devtools\/browser\/[\w-]+)?$/.test(pathname);
  return isPlain ? shellWord(address) : '"$CDP_URL"';
}

/** The command that runs one test again, with the flags that change what it does. */
export function rerunCommand({ given }: Project, test: TestInfo, attempt: AttemptResult | undefined): string {
  const flags = {
    "--config": given.config,
    "--base-url": given.baseUrl && new Redactor().url(given.baseUrl),
    "--browser": given.browser ?? browserFromEnvironment(),
    "--runtime": given.runtime,
    "--timeout-scale": given.timeoutScale?.toString(),
  };
  return [
    "snapref run",
    shellWord(test.id.startsWith("-") ? `./${test.id}` : test.id),
    ...Object.entries(flags).flatMap(([flag, value]) => (value ? [flag, shellWord(value)] : [])),
    ...(given.fast === undefined ? [] : [given.fast ? "--fast" : "--no-fast"]),
    ...(given.connect ? ["--connect", connectWord(given.connect)] : []),
    ...Object.entries(given.vars ?? {}).flatMap(([name, value]) =>
      attempt ? ["--var", variableWord(name, value, attempt)] : [],
    ),
  ].join(" ");
}
