import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ErrorData } from "../../../base/index.ts";
import { ErrorView, Icon } from "../../../reporters/html/page/index.ts";
import { useValue } from "../state/observable.ts";
import { connection, refusal, server } from "../state/server.ts";

/** An error in short, for where there is little room. */
export function Reason({ error: { message, hint } }: { error: ErrorData }): VNode {
  return (
    <div class="reason grows">
      <p>{message}</p>
      {hint && <p class="soft">{hint}</p>}
    </div>
  );
}

function Dismiss({ onClick }: { onClick: () => void }): VNode {
  return (
    <button class="square small quiet" aria-label="Dismiss" title="Dismiss" onClick={onClick}>
      <Icon name="cross" />
    </button>
  );
}

export function Stopped(): VNode | null {
  if (useValue(connection.state) !== "lost") return null;
  return (
    <p class="callout flaky stopped" role="alert">
      <b>snapref ui has stopped.</b> Start it again and open the address that it prints. If only the connection dropped,
      this page comes back by itself.
    </p>
  );
}

/** What is wrong with the project, or went wrong with the last run as a whole. */
export function Notices({ problem }: { problem?: ErrorData }): VNode | null {
  const { errors, warnings } = useValue(server.activity);
  const [dismissed, setDismissed] = useState("");
  const ofRun = errors.length + warnings.length > 0 ? JSON.stringify([errors, warnings]) : "";
  if (!ofRun && dismissed) setDismissed("");
  const showsRun = ofRun !== "" && ofRun !== dismissed;
  if (!problem && !showsRun) return null;
  return (
    <section class="notices" aria-label="Problems" tabIndex={0}>
      {problem && (
        <div class="notice failed stack" role="alert">
          <h2>The project cannot be read. This page follows as soon as you have mended it.</h2>
          <ErrorView error={problem} />
        </div>
      )}
      {showsRun && (
        <div class={`notice ${errors.length > 0 ? "failed" : "flaky"}`} role="alert">
          <div class="stack grows">
            {errors.map((error) => (
              <ErrorView error={error} />
            ))}
            {warnings.map((warning) => (
              <p>Warning: {warning}</p>
            ))}
          </div>
          <Dismiss onClick={() => setDismissed(ofRun)} />
        </div>
      )}
    </section>
  );
}

export function Refusal(): VNode | null {
  const error = useValue(refusal);
  if (!error) return null;
  return (
    <div class="notice failed refusal" role="alert">
      <div class="grows">
        <ErrorView error={error} />
      </div>
      <Dismiss onClick={() => (refusal.value = undefined)} />
    </div>
  );
}
