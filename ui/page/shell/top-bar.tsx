import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { count } from "../../../base/index.ts";
import { Icon, ThemeButton, useShortcuts, VERDICTS, wordsFor } from "../../../reporters/html/page/index.ts";
import type { Activity, ListedTest, Suite } from "../../protocol.ts";
import { run } from "../state/actions.ts";
import { useValue } from "../state/observable.ts";
import { server, type Standings, tell, useIsConnected } from "../state/server.ts";
import { hasFailed, outcomeOf } from "../suite/condition.tsx";
import { Action } from "./action.tsx";

export function tally(tests: ListedTest[], standings: Standings): { kind: string; amount: number; words: string }[] {
  const outcomes = tests.map((test) => outcomeOf(test, standings));
  return [...VERDICTS, "not_run" as const].flatMap((kind) => {
    const amount = outcomes.filter((outcome) => outcome === kind).length;
    return amount > 0 ? { kind, amount, words: `${amount} ${wordsFor(kind)}` } : [];
  });
}

/** It leaves out the numbers of a run, so that a screen reader does not speak at every test. */
function statusOf({ run: going }: Activity, tests: ListedTest[], standings: Standings): string {
  const doings = new Set([...standings.values()].map(({ doing }) => doing));
  if (going?.stopping) return "Stopping";
  if (doings.has("recording")) return "Recording";
  if (doings.has("paused")) return "Paused";
  if (going) return "Running";
  const ended = tally(tests, standings).filter(({ kind }) => kind !== "not_run");
  return ended.map(({ words }) => words).join(", ") || count(tests.length, "test");
}

interface TopBarProps {
  suite: Suite;
  /** The tests that the filter leaves. */
  shown: ListedTest[];
  chosen?: string;
  hasSidebar: boolean;
  onSidebar: () => void;
  /** Shows a test, or with none the whole suite. */
  onChoose: (test?: ListedTest) => void;
  onNew: () => void;
  onHelp: () => void;
}

export function TopBar({ suite, shown, chosen, hasSidebar, onSidebar, onChoose, onNew, onHelp }: TopBarProps): VNode {
  const [activity, standings, isConnected] = [useValue(server.activity), useValue(server.standings), useIsConnected()];
  const going = isConnected ? activity.run : undefined;
  const failed = shown.filter((test) => hasFailed(test, standings));
  const waiting = suite.tests.find(({ id }) => ["paused", "recording"].includes(standings.get(id)?.doing ?? ""));
  const status = isConnected ? statusOf(activity, suite.tests, standings) : "Stopped";
  const project = suite.root.split(/[\\/]/).at(-1);
  useLayoutEffect(() => void (document.title = `${status} · ${project} · snapref`), [status, project]);
  useShortcuts({ b: onSidebar, "?": onHelp });
  return (
    <header class="top-bar">
      <div class="bar identity">
        <button
          class="square quiet"
          aria-label="Suite"
          title="Hide or show the suite (b)"
          aria-expanded={hasSidebar}
          onClick={onSidebar}
        >
          <Icon name="sidebar" />
        </button>
        <button class="brand quiet" title={suite.root} onClick={() => onChoose()}>
          <b>snapref</b> <span>{project}</span>
        </button>
      </div>
      <Action
        icon="play"
        shortcut="a"
        title="Run the tests that are shown"
        disabled={shown.length === 0}
        onClick={() => run(shown)}
      >
        {shown.length === suite.tests.length ? "Run all" : `Run ${shown.length} shown`}
      </Action>
      <Action
        icon="reload"
        shortcut="f"
        title="Run the failed tests"
        disabled={failed.length === 0}
        onClick={() => run(failed)}
      >
        Run failed
      </Action>
      <Action
        icon="eye"
        look="project"
        shortcut="w"
        title="Run the tests that a change touches"
        pressed={activity.watching}
        onClick={() => tell("watch", { on: !activity.watching })}
      >
        Watch
      </Action>
      <Action
        icon="stop"
        shortcut="s"
        title="End the run"
        disabled={!going || going.stopping}
        onClick={() => tell("stop")}
      >
        Stop
      </Action>
      <div class="bar grows progress">
        <p role="status">{status}</p>
        {going && waiting && waiting.id !== chosen && (
          <button class="link" onClick={() => onChoose(waiting)}>
            {waiting.name}
          </button>
        )}
        {going && going.planned > 1 && (
          <>
            <progress aria-label="Progress" max={going.planned} value={going.done} />
            <span class="count">
              {going.done} of {going.planned}
            </span>
          </>
        )}
      </div>
      <Action icon="plus" shortcut="n" title="Record a new playbook" onClick={onNew}>
        New playbook
      </Action>
      <button class="square" aria-label="Keyboard shortcuts" title="Keyboard shortcuts (?)" onClick={onHelp}>
        <Icon name="keyboard" />
      </button>
      <ThemeButton />
    </header>
  );
}
