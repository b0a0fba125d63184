// One open page: what it is sent, and what it asks for.
import type { WebSocket } from "ws";
import { entryOf, jsonIn, SnaprefError } from "../../base/index.ts";
import type { Doer, LiveCommands, LiveLine } from "../../runner/index.ts";
import type { Commands, ToPage, ToServer } from "../protocol.ts";
import type { Editing } from "./editing.ts";
import type { Workspace } from "./workspace.ts";

/** With this much unsent, a picture waits, and a newer one takes its place. */
const BACKLOG_BYTES = 256 * 1024;

export class Viewer {
  readonly #socket: WebSocket;
  readonly #workspace: Workspace;
  /** All that are open, this one too. */
  readonly #viewers: Set<Viewer>;
  readonly #commands: Doer<Commands>;
  #shown: string | undefined;
  #films = false;
  /** The test to whose page this one has sent input. */
  #operated: LiveLine | undefined;
  #waitingPicture: ToPage | undefined;

  constructor(socket: WebSocket, workspace: Workspace, editing: Editing, viewers: Set<Viewer>) {
    this.#socket = socket;
    this.#workspace = workspace;
    this.#viewers = viewers.add(this);
    this.#commands = this.#allCommands(editing);
    const { board, suite, activity } = workspace;
    board.on("news", this.#pass).on("changed", this.#showDetails);
    socket.on("message", (data: Buffer) => void this.#answer(jsonIn(data.toString()) as Partial<ToServer> | undefined));
    socket.on("error", () => {});
    socket.on("close", () => {
      board.off("news", this.#pass).off("changed", this.#showDetails);
      viewers.delete(this);
      // A page that is closed with Ctrl+W never tells that Ctrl was let go.
      this.#operated?.ask("input", [{ type: "release" }]).catch(() => {});
      this.#askForPictures(this.#shown);
    });
    this.#send({ type: "suite", suite });
    this.#send({ type: "standings", standings: board.standings });
    this.#send({ type: "activity", activity });
  }

  #allCommands(editing: Editing): Doer<Commands> {
    const workspace = this.#workspace;
    const live =
      <Name extends keyof LiveCommands>(command: Name) =>
      (request?: unknown): Promise<ReturnType<LiveCommands[Name]>> => {
        const going = workspace.board.entries.get(this.#shown ?? "")?.going;
        if (!going?.pause) throw new SnaprefError("usage", "the test is not paused, so its page takes no input");
        if (command === "input") this.#operated = going.line;
        return going.line.ask(command, request) as Promise<ReturnType<LiveCommands[Name]>>;
      };
    const record = (id: string): Promise<void> => {
      editing.requireRecordable(workspace.testWith(id));
      return workspace.start([id], { records: true });
    };
    return {
      show: ({ id }) => this.#look(id, this.#films),
      film: ({ on }) => this.#look(this.#shown, on),
      run: ({ ids }) => workspace.start(ids),
      stop: () => workspace.stop(),
      watch: ({ on }) => workspace.watch(on),
      resume: () => workspace.run?.resume() ?? Promise.reject(new SnaprefError("usage", "no test is paused")),
      read: ({ file }) => editing.read(file),
      save: (request) => editing.save(request),
      retarget: (request) => editing.retarget(request),
      acceptBaseline: (request) => editing.acceptBaseline(request),
      recordMore: ({ id }) => record(id),
      async recordNew(request) {
        const id = await editing.create(request);
        await record(id);
        return { id };
      },
      input: live("input"),
      pick: live("pick"),
      match: live("match"),
      showTab: live("showTab"),
      go: live("go"),
      answerDialog: live("answerDialog"),
      chooseFiles: live("chooseFiles"),
      chooseOption: live("chooseOption"),
      addCheck: live("addCheck"),
      undo: live("undo"),
    };
  }

  async #answer(message: Partial<ToServer> | undefined): Promise<void> {
    const { id = 0, command = "", request } = message ?? {};
    let answer: ToPage;
    try {
      const perform = entryOf<(request: never) => unknown>(this.#commands, command);
      if (!perform) throw new SnaprefError("usage", "this page is of another snapref", { hint: "reload it" });
      answer = { type: "answer", id, result: await perform(request as never) };
    } catch (thrown) {
      answer = { type: "answer", id, error: SnaprefError.from(thrown).toData() };
    }
    this.#workspace.board.flush();
    this.#send(answer);
  }

  #look(id: string | undefined, films: boolean): void {
    const before = this.#shown;
    [this.#shown, this.#films, this.#waitingPicture] = [id, films, undefined];
    this.#askForPictures(before);
    if (id === undefined) return;
    const { live, picture } = this.#workspace.board.entries.get(id)?.going ?? {};
    this.#showDetails(id);
    this.#pass({ type: "live", id, state: live });
    if (picture) this.#pass({ type: "picture", id, jpeg: picture });
  }

  /** A test is filmed only while some page looks at it. */
  #askForPictures(id: string | undefined): void {
    const going = this.#workspace.board.entries.get(id ?? "")?.going;
    const on = [...this.#viewers].some((viewer) => viewer.#shown === id && viewer.#films);
    if (going?.isFilmed === undefined || going.isFilmed === on) return;
    going.isFilmed = on;
    going.line.ask("film", { on }).catch(() => {});
  }

  readonly #showDetails = (id: string): void => {
    if (id !== this.#shown) return;
    this.#askForPictures(id);
    this.#send({ type: "details", details: this.#workspace.board.detailsOf(id) });
  };

  readonly #pass = (news: ToPage): void => {
    if ((news.type === "live" || news.type === "picture") && news.id !== this.#shown) return;
    if (news.type !== "picture") return this.#send(news);
    this.#waitingPicture = this.#films ? news : undefined;
    this.#sendPicture();
  };

  #sendPicture(): void {
    const picture = this.#waitingPicture;
    if (!picture || this.#socket.bufferedAmount > BACKLOG_BYTES) return;
    this.#waitingPicture = undefined;
    this.#send(picture);
  }

  #send(message: ToPage): void {
    this.#socket.send(JSON.stringify(message), (error) => (error ? undefined : this.#sendPicture()));
  }
}
