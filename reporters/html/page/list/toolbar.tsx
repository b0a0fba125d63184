import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { TestResult } from "../../../events.ts";
import { verdictOf, VERDICTS } from "../../../results.ts";
import { SearchBox } from "../parts/search-box.tsx";
import { type Filter, ORDERS, type Selection } from "./selection.ts";

interface ToolbarProps {
  tests: TestResult[];
  filter: Filter;
  counts: Selection["counts"];
  onChange: (filter: Filter) => void;
}

export function Toolbar({ tests, filter, counts, onChange }: ToolbarProps): VNode {
  const verdicts = useMemo(() => new Set(tests.map(verdictOf)), [tests]);
  const projects = useMemo(() => [...new Set(tests.flatMap((test) => test.project ?? []))].sort(), [tests]);
  const set = (key: keyof Filter) => (event: { currentTarget: { value: string } }) =>
    onChange({ ...filter, [key]: event.currentTarget.value });
  return (
    <div class="toolbar">
      <div class="filters" role="group" aria-label="Status">
        {["all" as const, ...VERDICTS.filter((kind) => verdicts.has(kind))].map((kind) => (
          <button
            key={kind}
            class={`filter ${kind}`}
            aria-pressed={kind === filter.status}
            onClick={() => onChange({ ...filter, status: kind === filter.status ? "all" : kind })}
          >
            {kind.charAt(0).toUpperCase() + kind.slice(1)} <b>{counts[kind] ?? 0}</b>
          </button>
        ))}
      </div>
      <SearchBox
        placeholder="Name, file:line, @tag or error"
        value={filter.search}
        onInput={(search) => onChange({ ...filter, search })}
      />
      {projects.length > 0 && (
        <select aria-label="Project" value={filter.project} onChange={set("project")}>
          <option value="">All projects</option>
          {projects.map((name) => (
            <option value={name}>{name}</option>
          ))}
        </select>
      )}
      <select aria-label="Order" value={filter.order} onChange={set("order")}>
        {ORDERS.map(({ name, label }) => (
          <option value={name}>{label}</option>
        ))}
      </select>
    </div>
  );
}
