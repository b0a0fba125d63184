import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count } from "../../../../base/index.ts";
import { isFailedRequest, type PageEvidence } from "../../../../browser/index.ts";
import type { Trace } from "../../../../dsl/index.ts";
import { outcomeOf } from "../../../results.ts";
import { Badge } from "../parts/badges.tsx";
import { Tabs } from "../parts/choices.tsx";
import { revealIn } from "../parts/scrolling.ts";
import { ConsoleRow, type Logged } from "./console-row.tsx";
import { type Request, RequestRow } from "./request-row.tsx";

const PAGE_SIZE = 200;

interface EntriesProps<Entry> {
  entries: Entry[];
  /** The index of the chosen step, when entries know theirs. */
  step?: number;
  row: (entry: Entry) => VNode;
  /** What they are called, in the plural. */
  noun: string;
}

/** The newest entries, with those of the chosen step apart from earlier ones. */
function Entries<Entry extends { step?: number }>({ entries, step, row, noun }: EntriesProps<Entry>): VNode {
  const [most, setMost] = useState(PAGE_SIZE);
  const shown = entries.slice(-most);
  if (shown.length === 0)
    return <p class="empty">{step === undefined ? `No ${noun}.` : `No ${noun} up to this step.`}</p>;
  const [earlier, own] = [shown.filter((entry) => entry.step !== step), shown.filter((entry) => entry.step === step)];
  return (
    <>
      {entries.length > most && (
        <button class="small more" onClick={() => setMost(most + 5 * PAGE_SIZE)}>
          Show earlier {noun} ({entries.length - most})
        </button>
      )}
      {earlier.length > 0 && (
        <div class="earlier" role="group" aria-label="Earlier steps">
          <h3>Earlier steps</h3>
          <ul>{earlier.map(row)}</ul>
        </div>
      )}
      <div
        class={step === undefined ? "" : "own"}
        role="group"
        aria-label={step === undefined ? "All steps" : "This step"}
      >
        {step !== undefined && <h3>{own.length > 0 ? `During step ${step + 1}` : `None during step ${step + 1}`}</h3>}
        {own.length > 0 && <ul>{own.map(row)}</ul>}
      </div>
    </>
  );
}

const isError = ({ level }: Logged): boolean => level === "error";

function tabOf<Name>(
  name: Name,
  amount: number,
  faults: number,
  fault: [string, string?],
): { name: Name; content: VNode } {
  const content = (
    <>
      {name} <span class="count">{amount}</span> {faults > 0 && <Badge tone="failed">{count(faults, ...fault)}</Badge>}
    </>
  );
  return { name, content };
}

interface LogsProps {
  evidence?: PageEvidence;
  trace?: Trace;
  /** The index of the chosen step. */
  step: number;
  /** Buttons for the panel's head. */
  children?: ComponentChildren;
}

/** With a trace, what was logged and asked for up to the end of `step`. With none, what the result keeps. */
export function Logs({ evidence, trace, step, children }: LogsProps): VNode {
  const logged: Logged[] = trace?.console.filter((entry) => entry.step <= step) ?? evidence?.console ?? [];
  const requests: Request[] = trace?.requests.filter((entry) => entry.step <= step) ?? evidence?.requests ?? [];
  const [chosen, setChosen] = useState<"Network" | "Console">();
  const [wanted, setWanted] = useState("");
  const whole = trace ?? evidence;
  const onlyConsoleTells = whole?.console.some(isError) && !whole.requests.some(isFailedRequest);
  const tab = chosen ?? (onlyConsoleTells ? "Console" : "Network");
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const find = (selector: string): Element | undefined =>
      [...(body.current?.querySelectorAll(selector) ?? [])].at(-1);
    revealIn(body.current, find(".own"));
    revealIn(body.current, find(".own .failed") ?? (find(".own li") ? undefined : find("li.failed")));
  }, [step, tab, trace]);

  const has = (text: string): boolean => text.toLowerCase().includes(wanted.trim().toLowerCase());
  const dropped = trace ? 0 : (evidence?.dropped[tab === "Console" ? "console" : "requests"] ?? 0);
  const tabs = [
    tabOf("Network" as const, requests.length, requests.filter(isFailedRequest).length, ["failed", "failed"]),
    tabOf("Console" as const, logged.length, logged.filter(isError).length, ["error"]),
  ];
  return (
    <section class="panel logs" aria-label="Network and console">
      <div class="panel-head">
        <Tabs label="Logs" tabs={tabs} chosen={tab} onChoose={setChosen} />
        <input
          type="search"
          aria-label="Filter"
          placeholder="Filter"
          value={wanted}
          onInput={(event) => setWanted(event.currentTarget.value)}
        />
        {children}
      </div>
      <div class="panel-body" role="tabpanel" aria-label={tab} tabIndex={0} ref={body}>
        {dropped > 0 && <p class="dropped">{dropped} more are not kept. A trace keeps them.</p>}
        {tab === "Console" ? (
          <Entries
            key={tab}
            noun={wanted ? "such messages" : "messages"}
            entries={logged.filter(({ level, text }) => has(`${level} ${text}`))}
            step={trace && step}
            row={(entry) => <ConsoleRow entry={entry} />}
          />
        ) : (
          <Entries
            key={tab}
            noun={wanted ? "such requests" : "requests"}
            entries={requests.filter((request) =>
              has(
                [
                  isFailedRequest(request) ? "failed" : "",
                  outcomeOf(request),
                  request.method,
                  request.url,
                  request.type,
                ].join(" "),
              ),
            )}
            step={trace && step}
            row={(request) => (
              <RequestRow
                key={request}
                request={request}
                trace={trace}
                site={trace?.pages.at(-1)?.url ?? evidence?.url}
              />
            )}
          />
        )}
      </div>
    </section>
  );
}
