import { waitInWords } from "../../results.ts";
import { formatDuration } from "../../../base/index.ts";
import type { Attachment, StepResult } from "../../../dsl/index.ts";
import { linkTo } from "./data.ts";
import { disclosure, el, facts, mark, type Child } from "./elements.ts";
import { comparison, sourceView } from "./error.ts";
import { gallery, type Picture } from "./gallery.ts";

const CAPTIONS: Partial<Record<Attachment["role"], string>> = {
  expected: "Expected",
  actual: "Actual",
  diff: "Difference",
};

/** The baseline, the page and their difference, in that order. */
export function comparedPictures({ attachments = [] }: StepResult): Picture[] {
  return Object.entries(CAPTIONS).flatMap(([role, caption]) =>
    attachments
      .filter((file) => file.role === role && /\.png$/i.test(file.path))
      .map(({ path }) => ({ path, caption })),
  );
}

export function fileLinks(files: Attachment[] | undefined, role: Attachment["role"]): Child[] {
  return (files ?? [])
    .filter((file) => file.role === role)
    .map(({ path }) =>
      el("a", { class: "file", href: linkTo(path), download: role === "download" ? "" : undefined }, path),
    );
}

function stepDetails(step: StepResult): Child[] {
  const { element, screenshot, position } = step;
  const shot = screenshot && {
    path: screenshot.path,
    caption: `${screenshot.width} × ${screenshot.height}, ${screenshot.mode}`,
  };
  return [
    position && sourceView(position),
    facts({
      Step: el("pre", "", step.title),
      Element: element && el("pre", "", `${element.role} ${JSON.stringify(element.name)}`),
      Before: step.waited && waitInWords(step.waited),
      Ref: element?.ref && el("pre", "", element.ref),
      ...(step.assert && comparison(step.assert)),
      Error: step.error?.message,
      Captured: Object.entries(step.captured ?? {}).map(([name, value]) =>
        el("pre", "", `${name} = ${JSON.stringify(value, undefined, 2)}`),
      ),
      Download: fileLinks(step.attachments, "download"),
    }),
    gallery("row", [...(shot ? [shot] : []), ...comparedPictures(step)]),
  ];
}

/** Each step with a bar for when it ran and how long it took. */
export function stepList(steps: StepResult[]): HTMLElement {
  const total = Math.max(
    1,
    steps.reduce((sum, step) => sum + step.duration_ms, 0),
  );
  let elapsed = 0;
  const rows = steps.map((step) => {
    const kind = step.skipped ? "skipped" : step.ok ? "passed" : "failed";
    const bar = el("span", kind);
    bar.style.marginLeft = `${(elapsed / total) * 98}%`;
    bar.style.width = `${(step.duration_ms / total) * 98}%`;
    elapsed += step.duration_ms;
    const summary = [
      mark(kind),
      el("span", "number", String(step.index + 1)),
      el("span", "title", step.label ?? el("code", "", step.title)),
      step.teardown && el("span", "tag", "teardown"),
      step.screenshot && el("span", "tag", "picture"),
      step.waited &&
        step.waited.duration_ms >= 100 &&
        el("span", "tag", `waited ${formatDuration(step.waited.duration_ms)}`),
      el("span", "timeline", bar),
      el("span", "time", formatDuration(step.duration_ms)),
    ];
    return el(
      "li",
      "",
      disclosure(`step ${kind}`, summary, () => stepDetails(step)),
    );
  });
  return el("ol", "steps", rows);
}
