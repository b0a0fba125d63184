// The search box, the filters and the tests that match them. The address keeps the choice, so that it can be shared.
import { count } from "../../../base/index.ts";
import type { TestResult } from "../../events.ts";
import { errorsOf, titleOf, verdictOf, VERDICTS } from "../../results.ts";
import { warningsOfTest } from "../../warnings.ts";
import { report } from "./data.ts";
import { button, el } from "./elements.ts";
import { testView } from "./test.ts";

const PAGE_SIZE = 200;
/** With more failures than this, their steps start folded. */
const MANY_FAILURES = 10;

const hasFailed = (test: TestResult): boolean => ["failed", "invalid"].includes(verdictOf(test));
const failures = report.tests.filter(hasFailed).length;

const ORDERS: Record<string, (a: TestResult, b: TestResult) => number> = {
  "Failures first": (a, b) => VERDICTS.indexOf(verdictOf(a)) - VERDICTS.indexOf(verdictOf(b)),
  "Slowest first": (a, b) => b.duration_ms - a.duration_ms,
  "By file": () => 0,
};

function searchTextOf(test: TestResult): string {
  const errors = errorsOf(test).flatMap((error) => [error.message, error.expected, error.actual]);
  const warnings = warningsOfTest(test).map(({ message }) => `warning: ${message}`);
  return [titleOf(test), test.file, ...warnings, ...test.tags.map((tag) => `@${tag}`), ...errors]
    .join("\n")
    .toLowerCase();
}

const views = new Map<TestResult, HTMLElement>();
function viewOf(test: TestResult): HTMLElement {
  const open =
    hasFailed(test) ||
    (failures === 0 &&
      (test.status === "flaky" || (report.fail_on_warning === true && warningsOfTest(test).length > 0)));
  const view = views.get(test) ?? testView(test, { open, showSteps: !open || failures <= MANY_FAILURES });
  views.set(test, view);
  return view;
}

export function testList(): HTMLElement {
  const address = new URLSearchParams(location.hash.slice(1));
  let status = address.get("status") ?? "all";
  let matches: TestResult[] = [];

  const search = el("input", {
    type: "search",
    "aria-label": "Search",
    placeholder: "Search names, files, @tags and errors",
    value: address.get("q") ?? "",
  });
  const order = el(
    "select",
    { "aria-label": "Order" },
    Object.keys(ORDERS).map((name) => el("option", "", name)),
  );
  const counts = [
    ["all", report.tests.length] as const,
    ...VERDICTS.map((kind) => [kind, report.counts[kind]] as const),
  ];
  const filters = counts
    .filter(([, amount]) => amount > 0)
    .map(([kind, amount]) =>
      button(
        { class: `filter ${kind}`, value: kind },
        [kind.charAt(0).toUpperCase() + kind.slice(1), " ", el("b", "", String(amount))],
        () => {
          status = status === kind ? "all" : kind;
          choose();
        },
      ),
    );
  const list = el("ul", { class: "tests", "aria-label": "Tests" });
  const note = el("p", { role: "status", class: "soft" });
  const more = button("", "Show more", () => show(list.children.length + PAGE_SIZE));

  function show(amount: number): void {
    for (const test of matches.slice(list.children.length, amount)) list.append(viewOf(test));
    more.hidden = amount >= matches.length;
    note.textContent =
      matches.length > 0
        ? `Showing ${list.children.length} of ${count(report.tests.length, "test")}`
        : "No test matches";
  }
  function update(): void {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    matches = report.tests
      .filter((test) => status === "all" || verdictOf(test) === status)
      .filter((test) => words.every((word) => searchTextOf(test).includes(word)))
      .sort(ORDERS[order.value]);
    for (const filter of filters) filter.ariaPressed = String(filter.value === status);
    list.replaceChildren();
    show(Math.max(PAGE_SIZE, failures));
  }
  function choose(): void {
    update();
    history.replaceState(undefined, "", `#${new URLSearchParams({ status, q: search.value }).toString()}`);
  }

  search.addEventListener("input", choose);
  order.addEventListener("change", update);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  update();
  return el(
    "div",
    "",
    el("div", "toolbar", el("div", { role: "group", "aria-label": "Status" }, filters), search, order),
    list,
    el("div", "bar", note, more),
  );
}
