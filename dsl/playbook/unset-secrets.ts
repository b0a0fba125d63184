// A misspelt name in `secrets` masks nothing, and the secret that was meant is shown.
import { escapeRegExp, type SourcePosition } from "../../base/index.ts";
import type { VerbRegistry } from "../step/registry.ts";
import { type Playbook, stepsOf } from "./playbook.ts";

/**
 * The names in `secrets` that nothing else in the playbook, or in `otherData`, mentions. They may still get a value in
 * a run: from `--var`, from a script, or as a key of something that a step returns.
 */
export function unmentionedSecrets(
  playbook: Playbook,
  otherData: unknown,
  position: SourcePosition,
): Playbook["unsetSecrets"] {
  if (playbook.secrets.length === 0) return undefined;
  const steps = stepsOf(playbook).map(({ position: _position, fragment, ...step }) => [step, fragment?.vars]);
  const text = JSON.stringify([playbook.vars, steps, otherData]);
  const isMentioned = (name: string): boolean => {
    const key = escapeRegExp(JSON.stringify(name).slice(1, -1));
    return new RegExp(`"${key}":|"capture":"${key}"|\\$\\{\\s*([^{}]*\\.)?${key}\\s*[.[}]`).test(text);
  };
  return playbook.secrets
    .filter((name) => name !== "" && !isMentioned(name))
    .map((name) => {
      const message = `secrets names ${name}, but no variable of that name is ever set, so nothing is masked for it`;
      return { name, warning: { message, position } };
    });
}

/** Whether a run of the playbook may bring in names that its text does not show. */
export function mayLearnNames(playbook: Playbook, verbs: VerbRegistry): boolean {
  return (
    playbook.source === "star" ||
    stepsOf(playbook).some(({ verb, capture, fragment }) => {
      const { includes, isUsers } = verbs.get(verb) ?? {};
      return capture !== undefined || isUsers || (includes && !fragment);
    })
  );
}
