import type { Ref, VNode } from "preact";
import { count } from "../../../base/index.ts";
import { Badge, CopyButton } from "../../../reporters/html/page/index.ts";
import type { LiveCommands } from "../../../runner/index.ts";
import type { Mendable } from "../../protocol.ts";
import { Action } from "../shell/action.tsx";
import { retarget, type Then } from "../state/actions.ts";
import { useIsConnected } from "../state/server.ts";
import type { Answer } from "./use-answer.ts";

export interface Tried {
  text: string;
  /** What is to be said of the element that was picked. */
  remark?: string;
}

interface TargetFormProps {
  id: string;
  field: Ref<HTMLInputElement>;
  mendable?: Mendable;
  /** The repair, which has a button of its own. */
  meant?: string;
  tried: Tried;
  matches: Answer<string, ReturnType<LiveCommands["match"]>>;
  isPicking: boolean;
  onPicking: () => void;
  onType: (text: string) => void;
}

/** Where a target is picked or typed, tried on the live page, and written into the step that failed. */
export function TargetForm({
  id,
  field,
  mendable,
  meant,
  tried,
  matches: { value, error },
  isPicking,
  onPicking,
  onType,
}: TargetFormProps): VNode {
  const target = tried.text.trim();
  const isUsable = target !== "" && target !== mendable?.target && !error;
  function use(then: Then): void {
    if (mendable && isUsable) retarget({ id, step: mendable.step, target }, then);
  }
  const problem = error && [error.message.split("\n")[0], error.hint].filter(Boolean).join(": ");
  return (
    <form
      class="tools"
      aria-label="Target"
      onSubmit={(event) => {
        event.preventDefault();
        use("resume");
      }}
    >
      <div class="bar target-row">
        <Action
          icon="aim"
          look={mendable && !isUsable && !isPicking && value?.count !== 1 ? "primary" : "project"}
          shortcut="p"
          title="Point at an element to get its target"
          pressed={isPicking}
          onClick={onPicking}
        >
          Pick
        </Action>
        <div class="target-box grows">
          <input
            ref={field}
            class="grows"
            aria-label="Target"
            aria-keyshortcuts="t"
            aria-invalid={error !== undefined}
            placeholder="Pick an element, or type a target"
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            disabled={!useIsConnected()}
            value={tried.text}
            onInput={(event) => onType(event.currentTarget.value)}
          />
          <span aria-live="polite">
            {value && (
              <Badge tone={value.count === 1 ? "passed" : "flaky"}>{count(value.count, "match", "matches")}</Badge>
            )}
          </span>
        </div>
      </div>
      <div class="bar">
        {mendable ? (
          <>
            <Action
              look={isUsable && value?.count && target !== meant ? "primary" : ""}
              icon="play"
              title="Write it into the playbook and go on (Enter)"
              disabled={!isUsable}
            >
              Use in step {mendable.step + 1} and resume
            </Action>
            <Action title="Write it into the playbook and stay paused" disabled={!isUsable} onClick={() => use("stay")}>
              Only save
            </Action>
          </>
        ) : (
          target && <CopyButton text={target} what="the target" />
        )}
      </div>
      <p class={`remark ${problem ? "failed" : "flaky"}`} aria-live="polite">
        {problem ?? tried.remark}
      </p>
    </form>
  );
}
