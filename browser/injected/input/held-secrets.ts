// A page may cut or reformat a secret long after it was entered. Node must hear of that before the new form can be shown.
import type { NodeId } from "../../model/page-api.ts";
import { textIn } from "./controls.ts";
import { tellNode } from "./tell-node.ts";
import { newLook } from "../dom/look.ts";
import { knownElement } from "../dom/nodes.ts";

/** After these, the page may send a field's value away and end before Node asks anything. */
const SENDING = ["click", "submit", "formdata", "pagehide"];

/** What each field was last seen to hold. */
const followed = new Map<NodeId, string | undefined>();

/** A script's change of a value fires no event, so this is called before each answer to Node. */
export function reportHeldSecrets(): void {
  for (const [node, last] of followed) {
    const field = knownElement(node);
    const held = field && textIn(field);
    if (held && held !== last) tellNode({ held });
    if (field?.isConnected) followed.set(node, held);
    else followed.delete(node);
  }
}

function beforeSending(): void {
  newLook();
  reportHeldSecrets();
}

export function followSecret(node: NodeId): void {
  followed.set(node, undefined);
  for (const type of SENDING) addEventListener(type, beforeSending, true);
}

/** The field is about to be given another text. */
export function stopFollowing(node: NodeId): void {
  reportHeldSecrets();
  followed.delete(node);
}
