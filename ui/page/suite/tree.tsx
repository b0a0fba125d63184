import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Icon, placeAfter, Time } from "../../../reporters/html/page/index.ts";
import type { ListedTest } from "../../protocol.ts";
import { run } from "../state/actions.ts";
import { drafts, isUnsaved } from "../state/drafts.ts";
import { useValue } from "../state/observable.ts";
import { server, useIsConnected } from "../state/server.ts";
import { ConditionMark, conditionOf } from "./condition.tsx";
import { nodesIn, type Row, rowsOf, type TreeNode } from "./nodes.ts";

const ROW_HEIGHT = 28;
/** Only the rows that a window can show are in the document, and a few around them. */
const SPARE_ROWS = 20;

interface TreeProps {
  tests: ListedTest[];
  folder: string;
  chosen?: string;
  onChoose: (test: ListedTest) => void;
}

const testOf = ({ children, tests }: TreeNode): ListedTest | undefined => (children.length > 0 ? undefined : tests[0]);

export function Tree({ tests, folder, chosen, onChoose }: TreeProps): VNode {
  const [standings, opened, isConnected] = [useValue(server.standings), useValue(drafts), useIsConnected()];
  const panel = useRef<HTMLDivElement>(null);
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const [top, setTop] = useState(0);
  const [cursor, setCursor] = useState(chosen);
  const rows = useMemo(() => rowsOf(nodesIn(folder, tests), closed), [tests, folder, closed]);
  const at = Math.max(
    0,
    rows.findIndex(({ node }) => node.key === cursor),
  );

  useLayoutEffect(() => setCursor(chosen ?? cursor), [chosen]);
  useLayoutEffect(() => {
    const row = panel.current?.querySelector<HTMLElement>("[role=treeitem][tabindex='0']");
    if (panel.current?.contains(document.activeElement)) row?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: "nearest" });
  }, [cursor]);

  function toggle({ key }: TreeNode): void {
    const next = new Set(closed);
    if (!next.delete(key)) next.add(key);
    setClosed(next);
  }
  function moveTo(node: TreeNode | undefined): void {
    if (!node) return;
    setCursor(node.key);
    const test = testOf(node);
    if (test) onChoose(test);
  }
  function activate(node: TreeNode): void {
    moveTo(node);
    if (!testOf(node)) toggle(node);
  }
  function runNode(node: TreeNode): void {
    moveTo(node);
    run(node.tests);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[at];
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const { node, parent } = row;
    const isOpen = !testOf(node) && !closed.has(node.key);
    const action = {
      ArrowLeft: () => (isOpen ? toggle(node) : moveTo(parent)),
      ArrowRight: () => (isOpen ? moveTo(node.children[0]) : activate(node)),
      Enter: () => activate(node),
      " ": () => activate(node),
      r: () => runNode(node),
    }[event.key];
    if (!action) return moveTo(rows[placeAfter(event, at, rows.length) ?? -1]?.node);
    event.preventDefault();
    action();
  }

  function item({ node, level, position, siblings }: Row, index: number): VNode {
    const { key, label, file, isFolder } = node;
    const test = testOf(node);
    const condition = conditionOf(node.tests, standings);
    const { duration_ms, outdated, doing } = (test && standings.get(test.id)) ?? {};
    const isEdited = file !== undefined && isUnsaved(opened.get(file));
    return (
      <div
        key={key}
        class={outdated && !doing ? "node outdated" : "node"}
        style={{ top: `${index * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px`, "--level": level }}
        role="treeitem"
        aria-keyshortcuts="r"
        aria-level={level}
        aria-posinset={position}
        aria-setsize={siblings}
        aria-expanded={test ? undefined : !closed.has(key)}
        aria-selected={test && test.id === chosen}
        tabIndex={index === at ? 0 : -1}
        title={isFolder ? key : `${test?.name ?? label}\n${node.tests[0]?.file}`}
        onClick={() => activate(node)}
      >
        <span class="twisty">{!test && <Icon name={closed.has(key) ? "right" : "down"} />}</span>
        <ConditionMark of={condition} />
        {isFolder && <Icon name="folder" />}
        <span class="label grows">
          <span>{label}</span> {file && !file.endsWith(label) && <span class="soft">{file.split("/").at(-1)}</span>}
        </span>
        {outdated && <span class="unseen">changed since</span>}
        {isEdited && <span class="unsaved" role="img" aria-label="not saved" />}
        {!test && <span class="count">{node.tests.length}</span>}
        {duration_ms !== undefined && !doing && <Time ms={duration_ms} />}
        <button
          class="square small quiet"
          aria-hidden="true"
          title="Run (r)"
          tabIndex={-1}
          disabled={!isConnected}
          onMouseDown={(event) => event.preventDefault()}
          onClick={(event) => {
            event.stopPropagation();
            runNode(node);
          }}
        >
          <Icon name="play" />
        </button>
      </div>
    );
  }

  const [first, last] = [top - SPARE_ROWS, top + screen.height / ROW_HEIGHT + SPARE_ROWS];
  // The row that has the focus must outlive the render in which the cursor leaves it.
  const focused = useRef(at);
  const shown = rows.map(
    (row, index) =>
      ((index >= first && index <= last) || index === at || index === focused.current) && item(row, index),
  );
  focused.current = at;
  return (
    <div class="tree" ref={panel} onScroll={(event) => setTop(Math.floor(event.currentTarget.scrollTop / ROW_HEIGHT))}>
      <div role="tree" aria-label="Tests" style={{ height: `${rows.length * ROW_HEIGHT}px` }} onKeyDown={onKeyDown}>
        {shown.filter(Boolean)}
      </div>
    </div>
  );
}
