import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatDuration } from "../../../../base/index.ts";
import { isFailedRequest, type RequestEntry } from "../../../../browser/index.ts";
import type { Content, Trace, TraceRequest } from "../../../../dsl/index.ts";
import { outcomeOf, timeTakenBy } from "../../../results.ts";
import { Facts } from "../parts/facts.tsx";
import { Icon } from "../parts/icon.tsx";
import { revealIn } from "../parts/scrolling.ts";
import { answerInBrief } from "./answer.ts";
import { Body } from "./body.tsx";

/** A request as a result keeps it, or with all that a trace knows of it. */
export type Request = RequestEntry & Partial<TraceRequest>;

const inWords = (ms: number): string => formatDuration(Math.round(ms));

function durationOf(request: Request): string | undefined {
  const ms = timeTakenBy(request);
  return ms === undefined ? undefined : inWords(ms);
}

/** `url` as it is, or its path if it is on the same site as `page`. */
export function addressFrom(page: string, url: string): string {
  const origin = /^https?:\/\/[^/]+\//.exec(page)?.[0];
  return origin && url.startsWith(origin) ? url.slice(origin.length - 1) : url;
}

interface MessageProps {
  name: string;
  headers?: Record<string, string>;
  body?: Content;
}

function Message({ name, headers = {}, body }: MessageProps): VNode | null {
  const entries = Object.entries(headers);
  const type = entries.find(([key]) => key.toLowerCase() === "content-type")?.[1];
  if (!body && entries.length === 0) return null;
  return (
    <div class="stack" role="group" aria-label={name}>
      <h4>{name}</h4>
      {body ? (
        <Body content={body} type={type ?? ""} />
      ) : (
        type && <p class="soft">The trace does not have this body.</p>
      )}
      {entries.length > 0 && (
        <pre class="headers">
          {entries.map(([key, value]) => (
            <span>
              <span class="soft">{key}:</span> {value}
            </span>
          ))}
        </pre>
      )}
    </div>
  );
}

/** `site` is an address of the site under test, whose own requests are shown by their paths. */
export function RequestRow({ request, trace, site = "" }: { request: Request; trace?: Trace; site?: string }): VNode {
  const [isOpen, setOpen] = useState(false);
  const { method, url, type, step, time } = request;
  const answer = trace?.contents[request.answer_body ?? -1] ?? (request.answer ? { data: request.answer } : undefined);
  const hasFailed = isFailedRequest(request);
  const duration = durationOf(request);
  const row = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (isOpen) revealIn(row.current?.closest(".panel-body") ?? null, row.current);
  }, [isOpen]);
  return (
    <li class={hasFailed ? "failed" : "plain"} ref={row}>
      <button class="entry request" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span class="outcome">
          <Icon name={isOpen ? "down" : "right"} />
          {request.failure === undefined ? (request.status ?? "…") : "failed"}
        </span>
        <span class="address">
          <b>{method}</b> {addressFrom(site, url)}
        </span>
        <span class="entry-notes">
          {request.mocked && <span>mocked</span>}
          <span>{type}</span>
          <span>{duration ?? "pending"}</span>
          {step !== undefined && step >= 0 && <span>step {step + 1}</span>}
        </span>
        {hasFailed && !isOpen && (
          <span class="answer-start">
            {request.failure ?? (answer && !answer.base64 && answerInBrief(answer.data))}
          </span>
        )}
      </button>
      {isOpen && (
        <div class="exchange stack">
          <div class="messages">
            <Message name="Request" headers={request.headers} body={trace?.contents[request.body ?? -1]} />
            <Message name={trace ? "Answer" : "Start of the answer"} headers={request.answer_headers} body={answer} />
          </div>
          <Facts
            of={{
              Address: <pre>{url}</pre>,
              Outcome: outcomeOf(request),
              Timing: [time !== undefined && `sent at ${inWords(time)}`, duration ? `took ${duration}` : "never ended"]
                .filter(Boolean)
                .join(", "),
              User: request.user,
            }}
          />
        </div>
      )}
    </li>
  );
}
