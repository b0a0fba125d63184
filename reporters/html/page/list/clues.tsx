import type { VNode } from "preact";
import { collapseSpace, cut } from "../../../../base/index.ts";
import { isFailedRequest, type PageEvidence } from "../../../../browser/index.ts";
import { outcomeOf } from "../../../results.ts";
import { answerInBrief } from "../logs/answer.ts";
import { addressFrom } from "../logs/request-row.tsx";
import { Facts } from "../parts/facts.tsx";

const MOST = 3;

const brief = (text: string): string => cut(collapseSpace(text), 200);

/** The last things that went wrong in the page, which often say why a step failed. */
export function Clues({ evidence: { url, requests, console } }: { evidence: PageEvidence }): VNode {
  // The browser's own entries repeat the failed requests.
  const errors = console.filter(({ level, kind }) => level === "error" && kind !== "log");
  return (
    <Facts
      of={{
        Page: url && <pre>{url}</pre>,
        Network: requests
          .filter(isFailedRequest)
          .slice(-MOST)
          .map((request) => (
            <pre>
              <b>{outcomeOf(request)}</b> {request.method} {brief(addressFrom(url, request.url))}
              {request.answer && <span class="soft">{`\n${answerInBrief(request.answer)}`}</span>}
            </pre>
          )),
        Console: errors.slice(-MOST).map(({ text }) => <pre>{brief(text)}</pre>),
      }}
    />
  );
}
