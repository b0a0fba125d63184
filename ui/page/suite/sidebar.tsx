import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type Address, SearchBox } from "../../../reporters/html/page/index.ts";
import type { ListedTest, Suite } from "../../protocol.ts";
import { useValue } from "../state/observable.ts";
import { server } from "../state/server.ts";
import { NO_FILTER, STATUSES, withStatus } from "./filter.ts";
import { commonFolder } from "./nodes.ts";
import { Tree } from "./tree.tsx";

interface SidebarProps {
  suite: Suite;
  /** The tests that the filter leaves, before and after its status is applied. */
  found: ListedTest[];
  shown: ListedTest[];
  chosen?: string;
  address: Address;
  hidden: boolean;
  onChange: (part: Address) => void;
  onChoose: (test: ListedTest) => void;
}

export function Sidebar({
  suite: { tests },
  found,
  shown,
  chosen,
  address,
  hidden,
  onChange,
  onChoose,
}: SidebarProps): VNode {
  const standings = useValue(server.standings);
  const folder = useMemo(() => commonFolder(tests), [tests]);
  const choices = useMemo(() => {
    const sorted = (names: string[]): string[] => [...new Set(names)].sort();
    return {
      tag: sorted(tests.flatMap(({ tags }) => tags)),
      project: sorted(tests.flatMap(({ project }) => project ?? [])),
    };
  }, [tests]);
  const select = (key: "tag" | "project", label: string): VNode | false =>
    choices[key].length > 0 && (
      <select
        class="grows"
        aria-label={label}
        value={address[key] ?? ""}
        onChange={(event) => onChange({ [key]: event.currentTarget.value })}
      >
        <option value="">All {key}s</option>
        {choices[key].map((name) => (
          <option value={name}>{name}</option>
        ))}
      </select>
    );
  return (
    <nav class="panel sidebar" aria-label="Suite" hidden={hidden}>
      <div class="suite-filter">
        <SearchBox placeholder="Name, file or @tag" value={address.q ?? ""} onInput={(q) => onChange({ q })} />
        <div class="bar">
          {select("tag", "Tag")}
          {select("project", "Project")}
        </div>
        <div class="statuses" role="group" aria-label="Status">
          {STATUSES.map(({ name, label }) => {
            const { length } = withStatus(found, name, standings);
            return (
              <button
                class={`quiet ${length > 0 && name ? name : "plain"}`}
                aria-pressed={name === (address.status ?? "")}
                onClick={() => onChange({ status: name })}
              >
                <b>{length}</b> {label}
              </button>
            );
          })}
        </div>
      </div>
      {shown.length > 0 ? (
        <Tree tests={shown} folder={folder} chosen={chosen} onChoose={onChoose} />
      ) : (
        <div class="no-tests soft">
          <p>{tests.length > 0 ? "No test matches." : "No tests yet."}</p>
          {tests.length > 0 && (
            <button class="small" onClick={() => onChange(NO_FILTER)}>
              Show all tests
            </button>
          )}
        </div>
      )}
    </nav>
  );
}
