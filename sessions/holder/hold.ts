// The life of a detached holder: a name, a profile, a browser of its own on a pipe, and a Session served over them.
import { isCi } from "../../base/ci.ts";
import { ownerOf, ownerState } from "../../base/process/owner.ts";
import { Deadline } from "../../base/time/deadline.ts";
import { browserOnPipe } from "../../browser/connect.ts";
import { type BrowserProcess, launchBrowser } from "../../browser/launch/launch.ts";
import type { OriginRules } from "../../browser/network/origins.ts";
import { restoreSessionCookies } from "../../browser/storage/session-cookies.ts";
import { Session, type SessionOptions } from "../../dsl/engine/session.ts";
import type { HoldOrder } from "../client/open.ts";
import { Journal } from "../export/journal.ts";
import type { Workplace } from "../operations/operations.ts";
import { type Claim, claimName } from "../store/claim.ts";
import { ensureFolder, isMarked, markFolderUsed, removeFolder } from "../store/marked-folder.ts";
import { type ServedSession, serveSession } from "./serve.ts";

const FIRST_TAB_MS = 60_000;
const CLOSE_TAB_MS = 5000;
const OWNER_POLL_MS = 1000;

/** What the project around a session gives it. Without a config, the defaults. */
export interface Surroundings
  extends Omit<SessionOptions, "settings" | "openContext">, Pick<Workplace, "vars" | "secrets"> {
  settings: Pick<SessionOptions["settings"], "baseUrl" | "limits">;
  /** Set when `context` names the filtering proxy: its rules, and the flags that put the profile behind it. */
  network?: { rules: OriginRules; launchArgs: string[] };
  /** Stops what was started for the session, such as the application. */
  close(): Promise<void>;
}

/** If opening fails, a profile that it made is removed again. */
export async function holdSession(
  order: HoldOrder,
  prepare: () => Promise<Surroundings>,
): Promise<{ served: ServedSession; profileCreated: boolean }> {
  const { name, headful, extensions } = order;
  const claim = await claimName(name);
  const profileCreated = !isMarked("profile", name);
  const launch = ({ network }: Surroundings): Promise<BrowserProcess> => {
    const profileDir = ensureFolder("profile", name);
    const own = { headful, extensions, profileDir, proxiedOnly: Boolean(network), args: network?.launchArgs };
    return launchBrowser({ executable: order.browser.path, transport: "pipe", ...own });
  };
  // The browser waits for the config, since a profile's proxy can only be set at launch.
  const preparing = prepare();
  const starting = [preparing.then(launch), preparing] as const;
  try {
    return { served: await serve(order, claim, ...(await Promise.all(starting))), profileCreated };
  } catch (error) {
    await Promise.allSettled(starting.map(async (part) => (await part).close()));
    claim.release();
    if (profileCreated) removeFolder("profile", name);
    throw error;
  }
}

async function serve(
  order: HoldOrder,
  claim: Claim,
  chrome: BrowserProcess,
  around: Surroundings,
): Promise<ServedSession> {
  const { name } = order;
  claim.update({ browser: ownerOf(chrome.pid) });
  const [profileDir, files] = [ensureFolder("profile", name), ensureFolder("files", name)];
  const browser = await browserOnPipe(chrome);
  const saveCookies = await restoreSessionCookies(browser, profileDir);
  const session = sessionIn(around, files, (options, user) =>
    user === undefined ? browser.defaultContext(options) : browser.newContext(options),
  );
  await Deadline.run(FIRST_TAB_MS, "opening the first tab", async (deadline) =>
    (await session.browser()).page(deadline),
  );

  const keepProfile = (): Promise<void> => {
    markFolderUsed("profile", name);
    markFolderUsed("files", name);
    return saveCookies();
  };
  await keepProfile();
  const served = await serveSession({
    name: claim,
    session,
    vars: around.vars,
    secrets: around.secrets,
    journal: new Journal(session, { login: order.login, emulate: order.emulate }),
    idleTimeoutMs: order.idleTimeoutMs,
    about: {
      profile_dir: profileDir,
      runtime_kind: order.browser.kind,
      runtime_version: chrome.version,
      headful: Boolean(order.headful),
      origins: around.network?.rules,
    },
    async afterOperation() {
      await Promise.all([keepProfile(), closeCrashedTabs(session)]);
    },
    async onClose() {
      await keepProfile();
      await Promise.all([chrome.close(), around.close()]);
      await session.close();
    },
  });
  void chrome.exited.then(() => served.close());
  const { endsWith } = order;
  if (endsWith) setInterval(() => ownerState(endsWith) === "ended" && void served.close(), OWNER_POLL_MS).unref();
  return served;
}

/** `files` takes the screenshots and downloads that are given no path. */
export function sessionIn(around: Surroundings, files: string, openContext: SessionOptions["openContext"]): Session {
  const settings = {
    ...around.settings,
    outputFolder: files,
    artifactFolder: files,
    screenshotMode: "full-page",
    baselines: isCi() ? "compare" : "write-missing",
  } as const;
  const session = new Session({ ...around, settings, openContext });
  session.variables.declareSecrets(around.secrets ?? []);
  session.variables.define(around.vars ?? {});
  return session;
}

/** The operation that met the crash has reported it. The next one gets a new tab. */
export async function closeCrashedTabs({ contexts }: Session): Promise<void> {
  const crashed = [...contexts.values()].flatMap(({ pages }) => pages).filter((page) => page.ended && !page.isClosed);
  await Promise.all(
    crashed.map((page) => Deadline.run(CLOSE_TAB_MS, "closing a tab", (deadline) => page.close(deadline))),
  );
}
