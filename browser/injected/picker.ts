// Names the elements of a replayed page. No script runs in its frames, so the build wraps this bundle in a function that
// takes the globals, such as `document` and `Element`, from a frame's window (scripts/build.ts).
import type { Picker } from "../model/picker-api.ts";
import { newLook } from "./dom/look.ts";
import { frameOwner, idOf, knownElement, linkFrame } from "./dom/nodes.ts";
import { allElements } from "./dom/tree.ts";
import { durableTarget } from "./targets/durable.ts";
import { meantBy } from "./targets/pointing.ts";
import { runQuery } from "./targets/query.ts";
import { useTestIdAttribute } from "./targets/test-id.ts";

export const picker: Picker<Element> = {
  useTestIdAttribute,
  meantBy(element) {
    newLook();
    return meantBy(element);
  },
  durableTarget(element, skip) {
    newLook();
    return durableTarget(element, skip);
  },
  query(level, scopes) {
    newLook();
    for (const owner of allElements()) if (owner.matches("iframe,frame")) linkFrame(owner, String(idOf(owner)));
    const found = runQuery(level, scopes?.map(idOf) ?? null);
    if ("invalid" in found) throw new SyntaxError(level.css === undefined ? found.invalid : "it is not valid CSS");
    return (Array.isArray(found) ? found : []).flatMap((item) => {
      const element = "frame" in item ? frameOwner(item.frame) : knownElement(item.node);
      return element ? { element, inert: item.inert === true, frame: "frame" in item ? item : undefined } : [];
    });
  },
};
