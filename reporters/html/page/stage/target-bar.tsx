import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { parseTarget, readPastedTarget, targetToPaste } from "../../../../dsl/index.ts";
import { count, SnaprefError } from "../../../../base/index.ts";
import type { TestInfo } from "../../../events.ts";
import { Badge } from "../parts/badges.tsx";
import { type Copier, CopyButton, useCopier } from "../parts/copy.tsx";
import { Icon } from "../parts/icon.tsx";
import type { ReplayedTab } from "./replayed-tab.ts";

interface Chosen {
  text: string;
  /** What is to be said of the element that was clicked. */
  remark?: "by position" | "No target finds this element alone.";
}

/** The target that the reader picked or typed. It stays from step to step, and is looked up in each page. */
export interface TriedTarget extends Chosen {
  /** Undefined with no text or no page, and with a `problem`. */
  matches?: Element[];
  problem?: string;
  copier: Copier;
  type: (text: string) => void;
  pick: (element: Element) => Promise<void>;
}

function lookUp(text: string, tab: ReplayedTab | undefined, language: TestInfo["source"]): Partial<TriedTarget> {
  if (!tab || text.trim() === "") return {};
  try {
    const literal = language === "star" ? text : text.replaceAll("$${", "${");
    return { matches: tab.matchesOf(parseTarget(readPastedTarget(literal))) };
  } catch (thrown) {
    const { message, details } = SnaprefError.from(thrown);
    return { problem: [message.split("\n")[0], details.hint].filter(Boolean).join(": ") };
  }
}

export function useTriedTarget(tab: ReplayedTab | undefined, language: TestInfo["source"]): TriedTarget {
  const [chosen, setChosen] = useState<Chosen>({ text: "" });
  const copier = useCopier();
  async function pick(element: Element): Promise<void> {
    const target = await tab?.targetOf(element).catch(() => undefined);
    if (!target) return setChosen({ text: "", remark: "No target finds this element alone." });
    const text = targetToPaste(target.query, language);
    setChosen({ text, remark: target.positional ? "by position" : undefined });
    copier.copy(text);
  }
  const found = useMemo(() => lookUp(chosen.text, tab, language), [chosen.text, tab]);
  return { ...chosen, ...found, copier, pick, type: (text) => setChosen({ text }) };
}

export function TargetBar({ tried: { text, remark, matches, problem, copier, type } }: { tried: TriedTarget }): VNode {
  return (
    <div class="picker">
      <Icon name="aim" />
      <input
        class="grows"
        aria-label="Target"
        placeholder="Click an element to copy its target, or type one"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={text}
        onInput={(event) => type(event.currentTarget.value)}
      />
      <span class="badges" aria-live="polite">
        {remark && <Badge tone="flaky">{remark}</Badge>}
        {matches && (
          <Badge tone={matches.length === 1 ? "passed" : "flaky"}>{count(matches.length, "match", "matches")}</Badge>
        )}
      </span>
      {text && <CopyButton text={text} what="the target" copier={copier} />}
      <p class="problem failed" aria-live="polite">
        {problem}
      </p>
    </div>
  );
}
