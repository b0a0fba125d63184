import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Action } from "../shell/action.tsx";
import { useValue } from "../state/observable.ts";
import { server, tell } from "../state/server.ts";

export function Recording(): VNode {
  const recorded = useValue(server.live)?.recorded ?? [];
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => list.current?.scrollTo(0, list.current.scrollHeight), [recorded.length]);
  return (
    <section class="panel details" aria-label="Recorded">
      <div class="panel-head">
        <h2 class="grows">
          Recorded <span class="count">{recorded.length}</span>
        </h2>
        <Action
          look="small"
          icon="undo"
          title="Take the last step out of the playbook"
          disabled={recorded.length === 0}
          onClick={() => tell("undo")}
        >
          Undo
        </Action>
      </div>
      {recorded.length === 0 && <p class="empty">Use the page as a visitor would. Each step is saved as you go.</p>}
      <div
        class="recorded"
        role="log"
        aria-label="Recorded steps"
        tabIndex={recorded.length > 0 ? 0 : undefined}
        ref={list}
      >
        {recorded.map((step) => {
          const [, verb, rest] = /^(?:- )?(\w*)(.*)$/s.exec(step.trim()) ?? [];
          return (
            <pre>
              <b>{verb}</b>
              {rest}
            </pre>
          );
        })}
      </div>
    </section>
  );
}
