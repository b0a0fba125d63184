import { EnvironmentError, SnaprefError } from "../../base/errors.ts";
import type { Playbook } from "../playbook/playbook.ts";
import type { PlaybookHost } from "./playbook-host.ts";
import type { AttemptResult } from "../results/result.ts";
import { runOnSession } from "./run-on-session.ts";
import { Session, type SessionOptions } from "../engine/session.ts";

export type { PlaybookHost };

/** One attempt at a playbook in a fresh session. Throws only an EnvironmentError, when no browser could be opened. */
export async function runPlaybook(playbook: Playbook, host: PlaybookHost): Promise<AttemptResult> {
  // A playbook that names a device means that device, not the config's size with another user agent.
  const { locale, timezone, color_scheme, geolocation, permissions } = host.emulate ?? {};
  const surroundings = Object.entries({ locale, timezone, color_scheme, geolocation, permissions }).filter(
    ([, value]) => value !== undefined,
  );
  const inherited = playbook.emulate?.device ? Object.fromEntries(surroundings) : host.emulate;
  const context: SessionOptions["context"] = {
    emulate: (inherited ?? playbook.emulate) && { ...inherited, ...playbook.emulate },
  };
  const session = new Session({
    verbs: host.verbs,
    settings: { ...host.settings, screenshotMode: "full-page" },
    openContext: (options) => host.openContext(options),
    context,
    ready: host.ready,
    targets: host.targets,
  });
  try {
    const { parent, policy, vars, overrides, secrets, trace } = host;
    const attempt = await runOnSession(playbook, session, {
      parent,
      policy,
      vars,
      overrides,
      secrets,
      trace,
      onStep: (result) => host.onStep?.(result),
      onFailure: async () => host.onFailure?.(session),
      async prepare() {
        if (playbook.login === undefined) return;
        if (!host.login)
          throw new SnaprefError("usage", `there is no login named ${playbook.login}`, {
            hint: "define it under logins in snapref.config.ts",
          });
        context.storage = await parent.race(host.login(playbook.login)).catch((error: unknown) => {
          session.openFailure = error;
          throw error;
        });
      },
      async finish(ok) {
        for (const [user, open] of session.contexts) await host.beforeClose?.(open, ok, user);
      },
    });
    if (session.openFailure instanceof EnvironmentError) throw session.openFailure;
    return attempt;
  } finally {
    await session.close();
  }
}
