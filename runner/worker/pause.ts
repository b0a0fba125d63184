import { randomBytes } from "node:crypto";
import path from "node:path";
import type { Deadline } from "../../base/index.ts";
import type { Session } from "../../dsl/index.ts";
import { serveSession } from "../../sessions/index.ts";
import type { BrowserAddress, Job } from "../pool/protocol.ts";

/** Serves a failed playbook's session under a name, until it is closed or the run is interrupted. */
export async function pause(
  session: Session,
  { job, browser, stop }: { job: Job; browser: BrowserAddress; stop: Deadline },
  announce: (name: string) => void,
): Promise<void> {
  const file = path
    .parse(job.playbook.file)
    .name.toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 40);
  const name = `paused-${file}-${randomBytes(2).toString("hex")}`;
  const { runtime, headful } = browser;
  const about = { profile_dir: null, runtime_kind: runtime.name, runtime_version: runtime.version, headful };
  const served = await serveSession({ name, session, about });
  const close = (): void => void served.close();
  stop.onEnd(close);
  for (const context of session.contexts.values()) void context.browser.closed.then(close);
  announce(name);
  await served.closed;
}
