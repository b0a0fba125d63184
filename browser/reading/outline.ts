import { type Deadline, quote, REDACTED } from "../../base/index.ts";
import type { Frame } from "../model/frame.ts";
import { isNotReady, type FrameMark, type NodeId } from "../model/page-api.ts";
import type { OutlineNode } from "./listing-api.ts";
import { askFrame, isFrameMark } from "../targets/frames.ts";
import type { ElementHandle } from "../model/world.ts";

/** The roles and names below `node` (or of the whole frame) as indented lines, with no refs. Undefined if it went away. */
export async function outlineOf(
  frame: Frame,
  node: NodeId | null,
  masked: ElementHandle[],
  deadline: Deadline,
  { withValues = false, indent = "" } = {},
): Promise<string[] | undefined> {
  const { page } = frame;
  const tree = await askFrame(frame, deadline, async (world) => {
    await world.linkChildFrames();
    return world.call(
      "outline",
      node,
      masked.filter((element) => element.world === world).map((element) => element.node),
    );
  });
  if (!tree || isNotReady(tree)) return undefined;
  const valueText = ({ value, valueRedacted }: OutlineNode): string | undefined =>
    valueRedacted ? `value=${REDACTED}` : value && `value=${quote(page.context.show(value, 2000))}`;
  async function linesOf(parts: (OutlineNode | FrameMark)[], prefix: string): Promise<string[]> {
    const lines: string[] = [];
    for (const part of parts) {
      if (isFrameMark(part)) {
        const child = page.frames.get(part.frame);
        lines.push(
          `${prefix}iframe`,
          ...((child && (await outlineOf(child, null, masked, deadline, { withValues, indent: `${prefix}  ` }))) ?? []),
        );
      } else {
        const name = part.name && quote(page.context.show(part.name, 2000));
        lines.push(
          prefix + [part.role, name, withValues && valueText(part), ...part.states].filter(Boolean).join(" "),
          ...(await linesOf(part.children, `${prefix}  `)),
        );
      }
    }
    return lines;
  }
  return linesOf(tree, indent);
}
