import { existsSync } from "node:fs";
import { PLAYBOOK_EXTENSION } from "../../../dsl/index.ts";
import { readPlace } from "../../plan/place.ts";
import { commitOf } from "../repository.ts";

/** In `--changed playbooks/cart.yaml` the word after the flag is no revision. A word that could be both is one. */
export async function namesTests(word: string): Promise<boolean> {
  const { file } = readPlace(word);
  if (!existsSync(file) && !PLAYBOOK_EXTENSION.test(file) && !file.includes("*")) return false;
  return (await commitOf(".", word).catch(() => undefined)) === undefined;
}
