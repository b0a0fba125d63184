import type { ComponentChildren, VNode } from "preact";
import type { AttemptResult, StepResult } from "../../../../dsl/index.ts";
import type { TestInfo } from "../../../events.ts";
import { Tabs } from "../parts/choices.tsx";
import { Picture, Video } from "../parts/picture.tsx";
import type { OpenedTrace } from "../test/use-trace.ts";
import { PageView } from "./page-view.tsx";
import { viewNamed, viewsOf } from "./views.ts";

interface StageProps {
  attempt: AttemptResult;
  step: StepResult;
  opened: OpenedTrace;
  /** What the test is written in, and so how a copied target is written. */
  language: TestInfo["source"];
  view?: string;
  onView: (name: string) => void;
  /** Buttons for the panel's head. */
  children?: ComponentChildren;
}

/** The page at a step, or one of the step's pictures. Each takes the place of the last, so flipping shows what moved. */
export function Stage(props: StageProps): VNode {
  const { attempt, step, opened, language, onView, children } = props;
  const { trace, problem } = opened;
  const views = viewsOf(attempt, step);
  const view = viewNamed(views, props.view);
  const traced = trace?.steps.find(({ index }) => index === step.index);
  const page = view?.kind === "page" ? trace?.pages[traced?.[view.side] ?? -1] : undefined;
  const caption = view?.kind === "page" ? page?.url : view?.caption;

  function content(): VNode {
    if (!view) return <p class="empty">This step has no picture.</p>;
    if (view.kind !== "page") {
      return (
        <div class="media" tabIndex={view.kind === "picture" ? 0 : undefined} role="group" aria-label={view.name}>
          {view.kind === "video" ? <Video path={view.path} /> : <Picture path={view.path} alt={view.caption} />}
        </div>
      );
    }
    if (!trace) return <p class="empty">{problem ?? "Opening the trace…"}</p>;
    if (!traced) return <p class="empty">The trace does not have this step.</p>;
    if (!page) return <p class="empty">No page was open {view.side} this step.</p>;
    return (
      <PageView
        trace={trace}
        page={page}
        step={traced}
        side={view.side}
        hasFailed={!step.ok}
        language={language}
        testIdAttribute={attempt.test_id_attribute}
      />
    );
  }
  return (
    <section class="panel stage" aria-label="Page">
      <div class="panel-head">
        {view && <Tabs label="View" tabs={views} chosen={view.name} onChoose={onView} />}
        <span class="location" title={page ? `${page.title}\n${page.url}` : caption}>
          {caption}
        </span>
        {page && <span class="count size">{`${page.viewport.width} × ${page.viewport.height}`}</span>}
        {children}
      </div>
      {page?.note && <p class="strip flaky">{page.note}</p>}
      {content()}
    </section>
  );
}
