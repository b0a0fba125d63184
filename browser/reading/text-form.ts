import { quote } from "../../base/index.ts";
import type { Snapshot, SnapshotElement } from "./snapshot.ts";

export type TextLine = { element: SnapshotElement; row: string | undefined } | { landmark: string; text: string };

export const MOST_LANDMARKS = 200;

function elementLine({
  role,
  name,
  ref,
  value,
  value_redacted,
  placeholder,
  test_id,
  checked,
  disabled,
  visible,
}: SnapshotElement): string {
  return [
    `${role} ${quote(name)} [${ref}]`,
    value !== undefined && `value=${quote(value)}`,
    value_redacted && "value=[redacted]",
    placeholder && placeholder !== name && `placeholder=${quote(placeholder)}`,
    !name && test_id && `testid=${quote(test_id)}`,
    checked && "checked",
    disabled && "disabled",
    !visible && "hidden",
  ]
    .filter(Boolean)
    .join(" ");
}

/** One line per element, under the text of its row where that is needed to tell it from its twins. Page text is always quoted. */
export function snapshotText({ url, title, matched, returned }: Snapshot, items: TextLine[]): string {
  const lines = [`page ${quote(title)} ${quote(url)}`];
  let row: string | undefined;
  let landmarks = 0;
  for (const item of items) {
    if ("landmark" in item) {
      if (++landmarks <= MOST_LANDMARKS) lines.push(`${item.landmark} ${quote(item.text)}`);
      row = undefined;
      continue;
    }
    if (item.row && item.row !== row) lines.push(`row ${quote(item.row)}`);
    row = item.row;
    lines.push(`${row ? "  " : ""}${elementLine(item.element)}`);
  }
  if (matched > returned) lines.push(`… ${matched - returned} more`);
  return lines.join("\n");
}
