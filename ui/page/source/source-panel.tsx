import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { ErrorData, SourcePosition } from "../../../base/index.ts";
import { pathBelow } from "../../../dsl/index.ts";
import { CopyButton, Diff, diffByLine, Tabs } from "../../../reporters/html/page/index.ts";
import type { Suite } from "../../protocol.ts";
import { Action } from "../shell/action.tsx";
import { COMMAND_KEY, useChord } from "../shell/chords.ts";
import { filesInSight } from "../state/actions.ts";
import { discard, type Draft, drafts, isUnsaved, load, overwrite, save } from "../state/drafts.ts";
import { useValue } from "../state/observable.ts";
import { attempt, refusal, useIsConnected } from "../state/server.ts";
import type { LineMark } from "./editor-setup.ts";
import { Editor } from "./editor.tsx";

/** A step to mark. The last one is brought into sight. */
export interface Spot {
  position: Pick<SourcePosition, "file" | "line">;
  tone: LineMark["tone"];
}

interface SourcePanelProps {
  suite: Suite;
  /** The test's playbook. */
  file: string;
  /** The positions of its steps, some of which may be in fragments. */
  positions: (SourcePosition | undefined)[];
  spots: Spot[];
  /** Why it may not be edited just now. */
  locked?: string;
  /** Shows the end of the file as it grows. */
  followsEnd?: boolean;
  /** Buttons for the panel's head. */
  children?: ComponentChildren;
}

function Conflict({ file, draft: { text, theirs } }: { file: string; draft: Draft }): VNode {
  const lines = diffByLine({ expected: text, actual: theirs?.text });
  return (
    <div class="conflict flaky" role="alert">
      <div class="bar">
        <p class="grows">
          <b>This file has changed on disk</b> since you began to edit it.
        </p>
        <Action look="small" onClick={() => attempt(overwrite(file))}>
          Save mine over it
        </Action>
        <button class="small" title={`${COMMAND_KEY}+Z in the editor brings yours back`} onClick={() => discard(file)}>
          Take the file's
        </button>
      </div>
      {lines && (
        <details>
          <summary>How they differ</summary>
          <div role="group" aria-label="Difference" tabIndex={0}>
            <Diff lines={lines} sides={["yours", "the file's"]} />
          </div>
        </details>
      )}
    </div>
  );
}

const noteOf = ({ message, hint }: ErrorData): string => [message, hint].filter(Boolean).join("\n");

export function SourcePanel({
  suite,
  file: playbook,
  positions,
  spots,
  locked,
  followsEnd,
  children,
}: SourcePanelProps): VNode {
  const [opened, isConnected] = [useValue(drafts), useIsConnected()];
  const fileOf = ({ file }: Spot["position"]): string => pathBelow(suite.root, file) ?? file;
  const errors = suite.tests.flatMap((test) => (test.file === playbook ? (test.errors ?? []) : []));
  const marks = [
    ...spots,
    ...errors.toReversed().map((error) => ({
      position: error.position ?? { file: playbook, line: 1 },
      tone: "failed" as const,
      note: noteOf(error),
    })),
  ].map(({ position, ...mark }) => ({ ...mark, file: fileOf(position), line: position.line }));
  const last = marks.at(-1);

  const [picked, setPicked] = useState<string>();
  useLayoutEffect(() => setPicked(undefined), [last?.file, last?.line]);
  const file = picked ?? last?.file ?? playbook;
  const named = [
    playbook,
    ...positions.flatMap((position) => (position ? fileOf(position) : [])),
    ...marks.map((mark) => mark.file),
  ];
  // A fragment with changes keeps its tab, even when no step points at it any more.
  const files = [...new Set([...named, file, ...filesInSight.value.filter((other) => isUnsaved(opened.get(other)))])];
  useLayoutEffect(() => void (filesInSight.value = files), [files.join("\n")]);
  useLayoutEffect(() => void load(file), [file]);

  const draft = opened.get(file);
  const isEdited = isUnsaved(draft);
  function saveNow(): void {
    refusal.value = undefined;
    attempt(save(file));
  }
  useChord("s", saveNow);
  const readOnly = locked ?? draft?.base?.readOnly;
  const tabs = files.map((name) => ({
    name,
    content: (
      <>
        {name.split("/").at(-1)}
        {isUnsaved(opened.get(name)) && <span class="unsaved" role="img" aria-label="not saved" />}
      </>
    ),
  }));
  return (
    <section class="panel source-panel" aria-label="Source">
      <div class="panel-head">
        <Tabs label="Files" tabs={tabs} chosen={file} onChoose={setPicked} />
        <span class="grows remark soft">{readOnly}</span>
        {draft && isEdited && (!isConnected || draft.problem) && <CopyButton text={draft.text} what="your text" />}
        {isEdited && (
          <button class="small quiet" onClick={() => discard(file)}>
            Discard
          </button>
        )}
        {!readOnly && (
          <Action look="small" title={`Save (${COMMAND_KEY}+S)`} disabled={!isEdited} onClick={saveNow}>
            Save
          </Action>
        )}
        {children}
      </div>
      {draft?.problem && <p class="strip failed">{draft.problem}</p>}
      {draft?.theirs && <Conflict file={file} draft={draft} />}
      {draft?.base && (
        <Editor
          key={file}
          file={file}
          text={draft.text}
          readOnly={readOnly !== undefined}
          marks={marks.filter((mark) => mark.file === file)}
          line={followsEnd ? draft.text.split("\n").length : last?.file === file ? last.line : undefined}
        />
      )}
    </section>
  );
}
