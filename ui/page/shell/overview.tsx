import type { VNode } from "preact";
import { count } from "../../../base/index.ts";
import { CopyButton, placeOfTest } from "../../../reporters/html/page/index.ts";
import type { ListedTest, Suite } from "../../protocol.ts";
import { run } from "../state/actions.ts";
import { discard, drafts, isUnsaved, save } from "../state/drafts.ts";
import { useValue } from "../state/observable.ts";
import { attempt, server } from "../state/server.ts";
import { ConditionMark, conditionOf } from "../suite/condition.tsx";
import { Action } from "./action.tsx";
import { tally } from "./top-bar.tsx";

const MOST_LISTED = 50;
const NEEDS_NO_LOOK = ["passed", "skipped", "not_run", "queued"];

interface OverviewProps {
  suite: Suite;
  /** The id in the address, if the suite has no such test. */
  missing?: string;
  linkTo: (test: ListedTest) => string;
  onNew: () => void;
}

/** What stands in place of a test while none is chosen. */
export function Overview({ suite: { tests, folder, problem }, missing, linkTo, onNew }: OverviewProps): VNode {
  const standings = useValue(server.standings);
  // This is the only way to the text of a file that has left the suite.
  const opened = useValue(drafts);
  const going = useValue(server.activity).run;
  const counts = tally(
    tests.filter(({ id }) => !standings.get(id)?.doing),
    standings,
  );
  const busy = tests.length - counts.reduce((sum, { amount }) => sum + amount, 0);
  const hasRun = going !== undefined || [...standings.values()].some(({ status }) => status);
  const notable = tests.filter((test) => !NEEDS_NO_LOOK.includes(conditionOf([test], standings)));
  const record = (look: string): VNode => (
    <Action look={look} icon="record" onClick={onNew}>
      Record a playbook
    </Action>
  );
  function summary(): VNode {
    if (tests.length === 0) {
      return (
        <>
          <h1>No tests yet</h1>
          {!problem && (
            <>
              <p class="soft">
                Record one by using your application, or add a file to <code>{folder}/</code>. It shows up here when you
                save it.
              </p>
              <div class="bar">{record("primary")}</div>
            </>
          )}
        </>
      );
    }
    if (!hasRun) {
      return (
        <>
          <h1>{count(tests.length, "test")}, ready to run</h1>
          <p class="soft">
            Choose a test to see its source and to run it alone. If it fails, it waits with its page open, so that you
            can mend the step and go on.
          </p>
          <div class="bar">
            <Action look="primary" icon="play" onClick={() => run(tests)}>
              Run {count(tests.length, "test")}
            </Action>
            {record("")}
          </div>
        </>
      );
    }
    return (
      <>
        <h1>{[...counts.map(({ words }) => words), ...(busy > 0 ? [`${busy} to go`] : [])].join(", ")}</h1>
        <div class="shares">
          {[...counts, ...(busy > 0 ? [{ kind: "not_run", amount: busy }] : [])].map(({ kind, amount }) => (
            <span class={kind} style={{ flexGrow: amount }} />
          ))}
        </div>
        {notable.length === 0 && !going && <p class="soft">Choose a test to go through its steps.</p>}
      </>
    );
  }
  return (
    <main class="panel overview">
      <div class="stack">
        {missing && <p class="callout flaky">The suite has no test {missing}.</p>}
        {[...opened].map(
          ([file, draft]) =>
            isUnsaved(draft) && (
              <div class="callout advice flaky">
                <p class="grows">Your changes to {file} are not saved.</p>
                <CopyButton text={draft.text} what="your text" />
                <button class="small" onClick={() => discard(file)}>
                  Discard
                </button>
                <Action look="small" onClick={() => attempt(save(file))}>
                  Save
                </Action>
              </div>
            ),
        )}
        {summary()}
        {notable.length > 0 && (
          <ul class="tests">
            {notable.slice(0, MOST_LISTED).map((test) => (
              <li class="test" key={test.id}>
                <a class="test-link" href={linkTo(test)}>
                  <ConditionMark of={conditionOf([test], standings)} />
                  <span class="grows">
                    <b>{test.name}</b> <span class="path">{placeOfTest(test)}</span>
                  </span>
                  {test.project !== undefined && <span class="badge project">{test.project}</span>}
                </a>
              </li>
            ))}
          </ul>
        )}
        {notable.length > MOST_LISTED && <p class="soft">The tree has {notable.length - MOST_LISTED} more.</p>}
      </div>
    </main>
  );
}
