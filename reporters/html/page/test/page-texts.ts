// The texts of a trace's pages, read from what is stored. Styles are not applied, so a text that one hides still counts.
import type { ContentId, StoredElement, StoredNode, StoredPage, Trace } from "../../../../dsl/index.ts";
import { collapseSpace } from "../../../../base/index.ts";

const TEXTLESS = /^(head|script|style|noscript|template)$/;

function isHidden({ tag, attributes = [] }: StoredElement): boolean {
  const has = (wanted: string): boolean => attributes.some(([name]) => name === wanted);
  return TEXTLESS.test(tag) || has("hidden") || (tag === "dialog" && !has("open"));
}

/** Gives the texts of the page after a step, in their order. Undefined if the trace has no such page. */
export function textsAfter(trace: Trace): (index: number) => string[] | undefined {
  const read = (id: ContentId): unknown => JSON.parse(trace.contents[id]?.data ?? "{}");
  const known = new Map<ContentId, string[]>();
  function textsIn(node: StoredNode): string[] {
    if (typeof node === "string") return [collapseSpace(node)].filter(Boolean);
    if (typeof node === "object")
      return isHidden(node) ? [] : [...(node.shadow?.children ?? []), ...(node.children ?? [])].flatMap(textsIn);
    const texts = known.get(node) ?? textsIn(read(node) as StoredElement);
    known.set(node, texts);
    return texts;
  }
  return (index) => {
    const page = trace.pages[trace.steps.find((step) => step.index === index)?.after ?? -1];
    const stored = page && (read(page.document) as Partial<StoredPage>);
    return stored?.documents?.flatMap(({ children = [] }) => children.flatMap(textsIn));
  };
}
