import { printable, withoutCiCommands } from "../../reporters/index.ts";
import type { Test } from "./suite.ts";

export function listedLine({ info, playbook }: Test, reason?: string): string {
  const tags = info.tags.length > 0 ? [`[${info.tags.join(", ")}]`] : [];
  const skip = playbook?.skip === undefined ? [] : [`(skipped: ${playbook.skip})`];
  return withoutCiCommands(
    printable([info.id, info.name, ...tags, ...skip, ...(reason ? [`← ${reason}`] : [])].join("  "), 1000),
  );
}
