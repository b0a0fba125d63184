import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import {
  type Address,
  Badge,
  placeIn,
  placeOfTest,
  Tabs,
  TestView,
  Time,
  useShortcuts,
} from "../../../reporters/html/page/index.ts";
import type { Details, ListedTest, Standing, Suite } from "../../protocol.ts";
import { Action } from "../shell/action.tsx";
import { COMMAND_KEY, useChord } from "../shell/chords.ts";
import { wantsFocus } from "../source/editor.tsx";
import { SourcePanel, type Spot } from "../source/source-panel.tsx";
import { filesInSight, recordMore, resume, run } from "../state/actions.ts";
import { drafts, isUnsaved } from "../state/drafts.ts";
import { useValue } from "../state/observable.ts";
import { server, tell } from "../state/server.ts";
import { ConditionMark, conditionOf } from "../suite/condition.tsx";
import { Bench } from "./bench.tsx";
import { failureIn, Mends } from "./mends.tsx";

interface TestPageProps {
  suite: Suite;
  test: ListedTest;
  address: Address;
  onChange: (part: Address) => void;
}

interface AdviceProps {
  test: ListedTest;
  standing: Standing;
  details: Details;
  wasRecorded: boolean;
}

/** What to do next with a test at rest, where that is not plain. */
function Advice({ test, standing: { status, outdated }, details, wasRecorded }: AdviceProps): VNode | null {
  const failure = status === "failed" ? failureIn(details) : undefined;
  const say = (tone: string, text: string, action?: ComponentChildren): VNode => (
    <div class={`callout advice ${tone}`}>
      <p class="grows">{text}</p>
      {action && (
        <Action look="small" icon="play" onClick={() => run([test])}>
          {action}
        </Action>
      )}
    </div>
  );
  if (test.errors?.length)
    return say("failed", "This playbook is not valid. Mend what is marked in its source, and save it.");
  if (test.skip !== undefined) return details.result ? null : say("plain", `Skipped: ${test.skip}`);
  if (wasRecorded)
    return say("project", "The recording is saved. Run it to see that it passes from its start.", "Run it");
  if (status === "resumed")
    return say(
      "flaky",
      "It passed after a pause. Only a run from its start shows that it is mended.",
      "Run from the start",
    );
  if (outdated) return say("plain", "Its playbook or the application has changed since this run.");
  return failure ? <Mends id={test.id} failure={failure} then="run" /> : null;
}

export function TestPage({ suite, test, address, onChange }: TestPageProps): VNode {
  const { id } = test;
  const [standings, opened, files] = [useValue(server.standings), useValue(drafts), useValue(filesInSight)];
  const known = useValue(server.details);
  const details = known?.id === id ? known : { id, mendable: [] };
  const standing = standings.get(id) ?? {};
  const { doing } = standing;
  const result = test.errors?.length ? undefined : details.result;
  useLayoutEffect(() => {
    if (!filesInSight.value.includes(test.file)) filesInSight.value = [test.file];
    return () => void (filesInSight.value = []);
  }, []);

  const [wasRecorded, setRecorded] = useState(false);
  const wasDoing = useRef(doing);
  useLayoutEffect(() => {
    setRecorded(!doing && wasDoing.current === "recording");
    // A step that was chosen in the last run means nothing in the next.
    if (doing && !wasDoing.current) onChange({ attempt: "", step: "", view: "" });
    wasDoing.current = doing;
  }, [doing, id]);

  // A file that changes during a pause was probably mended, which makes Resume the next thing to do.
  const [isMended, setMended] = useState(false);
  useLayoutEffect(() => {
    setMended(false);
    return server.changed.follow(() => setMended(true));
  }, [doing, id]);

  const isEdited = files.some((file) => isUnsaved(opened.get(file)));
  useChord("Enter", doing === "paused" ? resume : doing ? undefined : () => run([test]));
  useShortcuts({
    e() {
      if (!doing) onChange({ pane: "source" });
      wantsFocus.value = true;
    },
  });
  const pane = result && address.pane !== "source" && !wasRecorded ? "Trace" : "Source";
  const failure = failureIn(details);
  const isMendOffered =
    standing.status === "failed" && !standing.outdated && (failure?.meant ?? failure?.mendable?.baseline) !== undefined;

  function actions(): VNode {
    if (doing === "recording") {
      return (
        <Action look="primary" icon="check" onClick={() => tell("stop")}>
          Finish
        </Action>
      );
    }
    if (doing === "paused") {
      return (
        <>
          <Action icon="reload" shortcut="r" title="Run it from its start" onClick={() => run([test])}>
            Restart
          </Action>
          <Action
            look={isEdited || isMended ? "primary" : ""}
            icon="play"
            title={`Go on from the step that failed (${COMMAND_KEY}+Enter)`}
            onClick={resume}
          >
            {isEdited ? "Save and resume" : "Resume"}
          </Action>
        </>
      );
    }
    return (
      <>
        <Action
          icon="record"
          title="Run it to its end, and then record"
          disabled={!!doing || test.source !== "yaml"}
          onClick={() => recordMore(id)}
        >
          Record more steps
        </Action>
        <Action
          look={isMendOffered ? "" : "primary"}
          icon="play"
          shortcut="r"
          title="Run it alone. If it fails, it waits there with its page open"
          disabled={!!doing}
          onClick={() => run([test])}
        >
          {isEdited ? "Save and run" : !doing && standing.status === "failed" ? "Run and pause" : "Run"}
        </Action>
      </>
    );
  }
  function source(): VNode {
    const steps = result?.attempts.at(-1)?.steps ?? [];
    const failed = result?.status === "failed" && !standing.outdated ? failure?.step.position : undefined;
    const own: Spot[] =
      test.line === undefined ? [] : [{ position: { file: test.file, line: test.line }, tone: "current" }];
    return (
      <main class="source-only">
        <SourcePanel
          suite={suite}
          file={test.file}
          positions={steps.map(({ position }) => position)}
          spots={failed ? [{ position: failed, tone: "failed" }] : own}
        />
      </main>
    );
  }
  // Until the server has answered, it is not known whether there is a trace to show.
  const isKnown = known?.id === id || !standing.status;
  return (
    <>
      <section class="test-header" aria-label="Test">
        <div class="test-name grows">
          <h1>
            <ConditionMark of={conditionOf([test], standings)} />
            <span title={test.name}>{test.name}</span>
          </h1>
          <span class="badges">
            {doing === "paused" && <Badge tone="flaky">paused{failure && ` at step ${failure.step.index + 1}`}</Badge>}
            {doing === "recording" && <Badge tone="failed">recording</Badge>}
            {test.project !== undefined && <Badge tone="project">{test.project}</Badge>}
          </span>
          <span class="path">{placeOfTest(test)}</span>
          <span class="badges">
            {test.tags.map((tag) => (
              <Badge>@{tag}</Badge>
            ))}
          </span>
          {!doing && result && <Time ms={result.duration_ms} />}
        </div>
        {!doing && result && (
          <Tabs
            label="Show"
            tabs={[{ name: "Trace" }, { name: "Source" }]}
            chosen={pane}
            onChoose={(name) => {
              setRecorded(false);
              onChange({ pane: name === "Source" ? "source" : "" });
            }}
          />
        )}
        {actions()}
      </section>
      {doing ? (
        <Bench key={id} suite={suite} test={test} details={details} doing={doing} />
      ) : (
        isKnown && (
          <>
            <section class="next" aria-label="What next">
              <Advice test={test} standing={standing} details={details} wasRecorded={wasRecorded} />
            </section>
            {result && pane === "Trace" ? (
              <TestView key={`${id} ${result.attempts[0]?.run_id}`} test={result} {...placeIn(address, onChange)} />
            ) : (
              source()
            )}
          </>
        )
      )}
    </>
  );
}
