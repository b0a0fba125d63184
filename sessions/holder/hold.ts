// The holder is the background process behind a named session. It claims the name, opens the profile in a browser of
// its own, and serves the session until it is closed.
import type net from "node:net";
import { Deadline, isMap, ownerOf, ownerState, SnaprefError } from "../../base/index.ts";
import { type BrowserContext, type ContextOptions, restoreSessionCookies } from "../../browser/index.ts";
import { BrowserSource, createSession, type OpenProject, openProject } from "../../project/index.ts";
import type { HoldOrder } from "../client/open.ts";
import { Journal } from "../export/journal.ts";
import { type Claim, claimName } from "../store/claim.ts";
import { ensureFolder, holdsOnlyMarker, isMarked, markFolderUsed, removeFolder } from "../store/marked-folder.ts";
import { placeOf } from "../store/places.ts";
import { onMessage } from "../store/socket.ts";
import { type ServedSession, type ServeOptions, serveSession } from "./serve.ts";

const FIRST_TAB_MS = 60_000;
const OWNER_POLL_MS = 1000;

/** Opens the session and serves it. If opening fails or is called off, a profile that it made is removed again. */
export async function holdSession(
  order: HoldOrder,
  opening: Deadline,
): Promise<{ served: ServedSession; profileCreated: boolean }> {
  const { name, extensions } = order;
  const claim = await claimName(name);
  const profileCreated = !isMarked("profile", name);
  const stopListening = listenForClose(claim, opening);
  let project: OpenProject | undefined;
  let browsers: BrowserSource | undefined;
  const close = (): Promise<unknown> => Promise.all([browsers?.close(), project?.close()]);
  try {
    // The browser waits for the config, since a profile's proxy can only be set at launch.
    project = await openProject(order, ensureFolder("files", name), opening);
    const profileDir = ensureFolder("profile", name);
    browsers = BrowserSource.of(project.choice, {
      extensions,
      profileDir,
      origins: project.setup.origins,
      http: project.setup.http,
    });
    const options = await opening.race(openProfile(order, claim, project, browsers, close));
    stopListening();
    const served = await serveSession(options);
    void options.ended.then(() => served.close());
    const { endsWith } = order;
    if (endsWith) setInterval(() => ownerState(endsWith) === "ended" && void served.close(), OWNER_POLL_MS).unref();
    return { served, profileCreated };
  } catch (error) {
    await close();
    claim.release();
    if (profileCreated) removeFolder("profile", name);
    if (holdsOnlyMarker("files", name)) removeFolder("files", name);
    throw error;
  }
}

/**
 * Lets `snapref close` end a session that is still opening, because a config or a sign-in may hang. That command then
 * waits until this process has ended.
 */
function listenForClose({ name, server }: Claim, opening: Deadline): () => void {
  const accept = (socket: net.Socket): void =>
    onMessage(
      socket.on("error", () => {}),
      (message) => {
        if (!isMap(message) || message.operation !== "close") socket.destroy();
        else opening.abort(new SnaprefError("usage", `the session "${name}" was closed while it was opening`));
      },
    );
  server.on("connection", accept);
  return () => server.off("connection", accept);
}

async function openProfile(
  { name, login, emulate, headful = false, idleTimeoutMs }: HoldOrder,
  claim: Claim,
  { setup, verbs, storage, served }: OpenProject,
  browsers: BrowserSource,
  close: () => Promise<unknown>,
): Promise<ServeOptions & { ended: Promise<void> }> {
  const { browser, launched } = await browsers.link();
  if (!launched) throw new SnaprefError("internal", "a named session needs a browser of its own");
  claim.update({ browser: ownerOf(launched.pid) });
  const profileDir = placeOf("profile", name);
  const saveCookies = await restoreSessionCookies(browser, profileDir);
  const openMain = (options: ContextOptions): Promise<BrowserContext> => browser.defaultContext(options);
  const session = createSession(setup, { browsers, verbs, storage, emulate, openMain });
  await Deadline.run(FIRST_TAB_MS, "opening the first tab", async (deadline) =>
    (await session.browser()).page(deadline),
  );

  const keepProfile = (): Promise<void> => {
    markFolderUsed("profile", name);
    markFolderUsed("files", name);
    return saveCookies();
  };
  await keepProfile();
  return {
    name: claim,
    session,
    journal: new Journal(session, { login, emulate }),
    idleTimeoutMs,
    ended: launched.exited,
    about: {
      profile_dir: profileDir,
      runtime_kind: launched.runtime.kind,
      runtime_version: launched.version,
      headful,
      origins: setup.origins,
      ...(setup.origins && served.length > 0 && { served }),
      ...(launched.warnings.length > 0 && { warnings: launched.warnings }),
    },
    async afterOperation() {
      await Promise.all([keepProfile(), session.closeCrashedTabs()]);
    },
    async onClose() {
      await keepProfile();
      await close();
      await session.close();
    },
  };
}
