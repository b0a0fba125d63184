import type { VNode } from "preact";
import type { TestResult } from "../../../events.ts";
import { errorsOf, headlineOf, lastFailedAttempt, verdictOf } from "../../../results.ts";
import { warningsOfTest } from "../../../warnings.ts";
import { Mark, TestBadges, Time } from "../parts/badges.tsx";
import { Command } from "../parts/copy.tsx";
import { ErrorView, WarningText } from "../parts/error.tsx";
import { Icon } from "../parts/icon.tsx";
import { Picture } from "../parts/picture.tsx";
import { Clues } from "./clues.tsx";
import { nameOf, placeOfTest, standingOf } from "../test/words.ts";

function Failure({ test, href }: { test: TestResult; href: string }): VNode {
  const attempt = lastFailedAttempt(test);
  const [failed, ...later] = attempt?.steps.filter(({ error }) => error) ?? [];
  const picture =
    failed?.attachments?.find(({ role, path }) => role === "diff" && /\.png$/i.test(path))?.path ??
    attempt?.failure_screenshot;
  return (
    <div class="failure">
      <div class="stack">
        {errorsOf(test)
          .slice(0, attempt ? 1 : undefined)
          .map((error, index) => (
            <ErrorView error={error} inTeardown={failed?.teardown}>
              {index === 0 && <Command text={test.rerun} />}
            </ErrorView>
          ))}
        {attempt?.evidence && <Clues evidence={attempt.evidence} />}
        {later.map(({ error, index, teardown }) => (
          <p class="headline soft">{`Then step ${index + 1}${teardown ? ", in teardown," : ""} failed too: ${error && headlineOf(error)}`}</p>
        ))}
      </div>
      {attempt && (
        <a class="preview" href={href}>
          {picture && <Picture path={picture} alt="" />}
          <span class="caption">
            <Icon name="play" />
            {attempt.trace ? "Open the trace" : "Open the test"}
            {failed && ` at step ${failed.index + 1}`}
          </span>
        </a>
      )}
    </div>
  );
}

interface TestRowProps {
  test: TestResult;
  href: string;
  /** With its errors in full, in place of the first one's headline. */
  inFull: boolean;
  showWarnings: boolean;
}

export function TestRow({ test, href, inFull, showWarnings }: TestRowProps): VNode {
  const [error] = errorsOf(test);
  const standing = standingOf(test);
  const warnings = showWarnings ? warningsOfTest(test) : [];
  return (
    <li class="test">
      <a class="test-link" href={href}>
        <Mark kind={verdictOf(test)} />
        <span class="test-title grows">
          <b>{nameOf(test)}</b> <span class="path">{placeOfTest(test)}</span>
        </span>
        <TestBadges test={test} />
        {test.attempts.length > 0 ? <Time ms={test.duration_ms} /> : <span class="time" />}
      </a>
      {(standing || (error && !inFull) || warnings.length > 0) && (
        <div class="remarks">
          {standing && <p>{standing}</p>}
          {error && !inFull && <p class="headline">{headlineOf(error)}</p>}
          {warnings.map((warning) => (
            <WarningText warning={warning} />
          ))}
        </div>
      )}
      {inFull && <Failure test={test} href={href} />}
    </li>
  );
}
