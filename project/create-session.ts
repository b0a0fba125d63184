// The one place where a session is put together, so that a config means the same to every front end.
import { DEFAULT_LIMITS, isCi, type Limits, withoutUnset } from "../base/index.ts";
import {
  type BrowserContext,
  type ContextOptions,
  type Emulation,
  httpAt,
  type HttpSettings,
  learnHttpSecrets,
  type OriginRules,
  type StorageState,
} from "../browser/index.ts";
import { layEmulation, layKey, Session, type SessionSettings, type VerbRegistry } from "../dsl/index.ts";
import type { BrowserSource } from "./browsers/source.ts";
import { addLoginSecrets } from "./logins/secrets.ts";
import { createRegistry } from "./verbs.ts";

/** Plain data: a project's settings, or as many of them as a front end without a config has. */
export interface SessionSetup extends Partial<Omit<SessionSettings, "limits">> {
  outputFolder: string;
  limits?: Partial<Limits>;
  /** The only origins that its pages and steps may reach. */
  origins?: OriginRules;
}

export interface SessionParts {
  browsers: Pick<BrowserSource, "newContext" | "proxyFor">;
  /** By default, the built-in verbs. */
  verbs?: VerbRegistry;
  /** A playbook's own emulation, which is laid over the config's. */
  emulate?: Emulation;
  /** A playbook's own `http`, which is laid over the config's. It is asked for as each context opens. */
  http?(): HttpSettings | undefined;
  /** What the main user starts with. */
  storage?: StorageState;
  /** Opens the main user's context, where that is not a fresh one but a profile's. */
  openMain?(options: ContextOptions): Promise<BrowserContext>;
  /** Asked as each context opens. It may throw to refuse that user. */
  contextOptions?(user: string | undefined): Promise<Partial<ContextOptions>>;
}

export function createSession({ origins, ...setup }: SessionSetup, parts: SessionParts): Session {
  const { browsers, verbs = createRegistry(), storage } = parts;
  const settings: SessionSettings = {
    ...setup,
    artifactFolder: setup.artifactFolder ?? setup.outputFolder,
    screenshotMode: setup.screenshotMode ?? "full-page",
    baselines: setup.baselines ?? (isCi() ? "compare" : "write-missing"),
    limits: { ...DEFAULT_LIMITS, ...withoutUnset(setup.limits ?? {}) },
    emulate: layEmulation(setup.emulate, parts.emulate),
  };
  async function openContext(shared: ContextOptions, user: string | undefined): Promise<BrowserContext> {
    const own = await parts.contextOptions?.(user);
    if (own?.storage) addLoginSecrets(shared.redactor, own.storage);
    const http = httpAt(settings.baseUrl, layKey("http", settings.http, parts.http?.()) ?? {});
    learnHttpSecrets(shared.redactor, http);
    const options = { ...shared, http, ...(await browsers.proxyFor(origins, http))?.contextOptions, ...own };
    return user === undefined && parts.openMain ? parts.openMain(options) : browsers.newContext(options);
  }
  const session = new Session({ verbs, settings, storage, openContext });
  learnHttpSecrets(session.redactor, settings.http);
  if (storage) addLoginSecrets(session.redactor, storage);
  return session;
}
