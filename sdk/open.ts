import type { Verb } from "../dsl/index.ts";
import { type BrowserChoice, BrowserSource, withEnvironment } from "../project/index.ts";
import { type BrowserSession, type SessionOptions, sessionWithMethods } from "./session.ts";

/** One browser for many sessions, which share no cookies or storage. */
export interface SharedBrowser {
  openSession<const Verbs extends readonly Verb[] = []>(
    options?: SessionOptions<Verbs>,
  ): Promise<BrowserSession<Verbs>>;
  /** Closes its sessions, and the browser unless that was only connected to. */
  close(): Promise<void>;
}

/** Launches a browser, or connects to one. */
export async function openBrowser(choice: BrowserChoice = {}): Promise<SharedBrowser> {
  const browsers = BrowserSource.of(withEnvironment(choice));
  await browsers.link();
  const open = new Set<{ close(): Promise<void> }>();
  return {
    async openSession(options = {}) {
      await browsers.link();
      const session = sessionWithMethods(options, browsers, async (): Promise<void> => void open.delete(session));
      open.add(session);
      return session;
    },
    async close() {
      await Promise.all([...open].map((session) => session.close()));
      await browsers.close();
    },
  };
}

/** A session with a browser of its own, which ends when the session is closed. */
export async function openSession<const Verbs extends readonly Verb[] = []>(
  options: SessionOptions<Verbs> & BrowserChoice = {},
): Promise<BrowserSession<Verbs>> {
  const browsers = BrowserSource.of(withEnvironment(options));
  const session = sessionWithMethods(options, browsers, () => browsers.close());
  await browsers.link();
  return session;
}
