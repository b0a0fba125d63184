// A target's `has`.
import type { Frame } from "../model/frame.ts";
import { type ElementHandle, keyOf, type World } from "../model/world.ts";
import { askAbout } from "./frames.ts";
import type { Located } from "./locate.ts";
import type { Query } from "./query.ts";

type Search = (query: Query, scopes: ElementHandle[]) => Promise<Located>;

/** The child frame of `world` that holds the element, at any depth. */
function frameBelow(world: World, element: ElementHandle): string[] {
  let frame: Frame | undefined = element.world.frame;
  while (frame && frame.parent !== world.frame) frame = frame.parent;
  return frame ? [frame.id] : [];
}

/** One search serves all the candidates, and the page says which of them each match lies in. */
async function holdingAny({ elements, complete }: Located, inner: Query, search: Search): Promise<Located> {
  // `<li>Pear</li>` has the text "Pear", though no element inside it does.
  const orScope = inner.text !== undefined;
  const parts = await search({ ...inner, orScope }, elements);
  const holds = await askAbout(elements, (world, nodes) => {
    const own = parts.elements.filter((part) => part.world === world).map(({ node }) => node);
    const frames = parts.elements.flatMap((part) => frameBelow(world, part));
    return world.call("holds", nodes, own, frames);
  });
  const itself = new Set(orScope ? parts.elements.map(keyOf) : []);
  return {
    elements: elements.filter((element, index) => holds?.[index] || itself.has(keyOf(element))),
    complete: complete && parts.complete && holds !== undefined,
    lostAnchor: parts.lostAnchor,
  };
}

/** The candidates that have a match of `inner` inside them. */
export async function holding(candidates: Located, inner: Query, search: Search): Promise<Located> {
  const { within, near, nth, ...plain } = inner;
  const likely = await holdingAny(candidates, plain, search);
  if (!within && !near && nth === undefined) return likely;
  // "The first cell" is another one in each row.
  const each = await Promise.all(
    likely.elements.map((element) => holdingAny({ elements: [element], complete: true }, inner, search)),
  );
  return {
    elements: each.flatMap(({ elements }) => elements),
    complete: likely.complete && each.every(({ complete }) => complete),
    lostAnchor: each.find(({ lostAnchor }) => lostAnchor)?.lostAnchor,
  };
}
