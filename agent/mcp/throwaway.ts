// The session of calls that name none: in this process, with no profile, and with a browser only once a step needs one.
import { Deadline } from "../../base/index.ts";
import { createTemporaryProfile, removeTemporaryProfile } from "../../browser/index.ts";
import {
  BrowserSource,
  createSession,
  type OpenProject,
  openProject,
  type ProjectRequest,
} from "../../project/index.ts";
import {
  type CallerLine,
  type HeldSession,
  Journal,
  OPERATIONS,
  type SessionLine,
  Turns,
} from "../../sessions/index.ts";

/** Opens the project, and gives the source of its browsers. `files` is a folder for what its steps save. */
export type ProjectOpener = (
  request: ProjectRequest,
  files: string,
) => Promise<OpenProject & { browsers: BrowserSource }>;

export const openWithBrowser: ProjectOpener = async (request, files) => {
  const project = await openProject(request, files, new Deadline(Infinity));
  return {
    ...project,
    browsers: BrowserSource.of(project.choice, { proxiedOnly: true, origins: project.setup.origins }),
  };
};

export class Throwaway {
  readonly #held: HeldSession;
  readonly #project: Awaited<ReturnType<ProjectOpener>>;
  readonly #turns = new Turns(() => this.#tidy());
  #isLost = false;

  static async open(request: ProjectRequest, opener: ProjectOpener): Promise<Throwaway> {
    // The folder is made like a temporary profile, so that it is cleaned up later if this process is killed.
    const files = createTemporaryProfile();
    try {
      return new Throwaway(await opener(request, files), request.login);
    } catch (error) {
      removeTemporaryProfile(files);
      throw error;
    }
  }

  private constructor(project: Awaited<ReturnType<ProjectOpener>>, login: string | undefined) {
    const session = createSession(project.setup, project);
    this.#project = project;
    this.#held = { name: "mcp", session, journal: new Journal(session, { login }) };
  }

  /** Its browser has died, and an operation has run into that. */
  get isLost(): boolean {
    return this.#isLost;
  }

  /** Operations run in order, as in a named session, and end with `parent`. */
  line(parent: Deadline, onStep: CallerLine["onStep"]): SessionLine {
    const inTurn = <T>(work: () => Promise<T>): Promise<T> => this.#turns.take(parent, work);
    return (operation, request) => OPERATIONS[operation](request, this.#held, { parent, inTurn, onStep });
  }

  async start(): Promise<void> {
    await this.#held.session.browser();
  }

  async close(): Promise<void> {
    const { browsers, setup } = this.#project;
    await Promise.all([browsers.close(), this.#held.session.close(), this.#project.close()]);
    removeTemporaryProfile(setup.outputFolder);
  }

  async #tidy(): Promise<void> {
    const { session } = this.#held;
    this.#isLost = [...session.contexts.values()].some(({ broken }) => broken);
    if (!this.#isLost) await session.closeCrashedTabs();
  }
}
