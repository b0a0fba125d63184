// The config's `projects`: the same suite under other keys.
import { listOf, mapEntries, quote, SnaprefError, withoutUnset } from "../../base/index.ts";
import { layKey, suggestion } from "../../dsl/index.ts";
import { withEnvironment } from "../browsers/launch.ts";
import type { Project } from "./project.ts";
import type { Config } from "./types.ts";

/** Maps are joined key by key, secrets and overlays add up, and for anything else the project's own wins. */
export function layProject(config: Config, own: Config): Config {
  const laid = mapEntries<unknown, unknown>({ ...own }, (value, key) =>
    layKey(key, config[key as keyof Config], value),
  );
  const isOtherBrowser = own.browser !== undefined && own.browser !== (config.browser ?? "chromium");
  return {
    ...config,
    ...(isOtherBrowser && { browserVersion: undefined }),
    ...(withoutUnset(laid) as Config),
    secrets: [...listOf(config.secrets), ...listOf(own.secrets)],
    overlays: [...listOf(own.overlays), ...listOf(config.overlays)],
  };
}

/** What the tests run under: the projects that `--project` names, or all that run in the browser which the command asks for, or without any the config itself. */
export function chosenProjects(config: Project): Project[] {
  const [{ named }, wanted] = [config, listOf(config.project)];
  const names = named.flatMap(({ projectName }) => projectName ?? []);
  const unknown = wanted.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new SnaprefError("usage", `the config has no project named ${quote(unknown)}`, {
      hint: names.length > 0 ? suggestion(unknown, names) : "add it under `projects` in snapref.config.ts",
    });
  }
  if (named.length === 0) return [config];
  if (wanted.length > 0) return named.filter(({ projectName = "" }) => wanted.includes(projectName));
  const { browser } = withEnvironment(config.given);
  const inBrowser = named.filter((project) => browser === undefined || project.browser === browser);
  if (inBrowser.length > 0) return inBrowser;
  throw new SnaprefError("usage", `no project of the config runs in ${browser}`, {
    hint: "add one with that browser, or take browser out of a project that may run in either",
  });
}
