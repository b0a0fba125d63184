// The files that the editor has opened. A text that is not saved stays here, whichever test is shown.
import { messageOf, Queue, SnaprefError } from "../../../base/index.ts";
import type { Source } from "../../protocol.ts";
import { Observable } from "./observable.ts";
import { connection, server } from "./server.ts";

export interface Draft {
  text: string;
  /** The file that `text` was made from. */
  base?: Source;
  /** The file as it is now, if it changed while `text` was not saved. */
  theirs?: Source;
  /** Why the file cannot be read. */
  problem?: string;
}

export const drafts = new Observable<ReadonlyMap<string, Draft>>(new Map());

/** A read that overtook a save would take the user's own text for someone else's. */
const disk = new Queue();

const draftOf = (file: string): Draft => drafts.value.get(file) ?? { text: "" };
const put = (file: string, draft: Draft): void => void (drafts.value = new Map(drafts.value).set(file, draft));

export const isUnsaved = (draft: Draft | undefined): boolean =>
  draft?.base !== undefined && draft.text !== draft.base.text;

export function edit(file: string, text: string): void {
  put(file, { ...draftOf(file), text });
}

async function read(file: string): Promise<void> {
  try {
    const source = await connection.ask("read", { file });
    const draft = draftOf(file);
    const { text, base } = draft;
    if (!isUnsaved(draft) || text === source.text) put(file, { text: source.text, base: source });
    else put(file, source.text === base?.text ? { text, base: source } : { text, base, theirs: source });
  } catch (thrown) {
    if (connection.state.value === "open") put(file, { ...draftOf(file), problem: messageOf(thrown) });
  }
}

export const load = (file: string): Promise<void> => disk.inTurn(() => read(file));

export function save(file: string): Promise<void> {
  return disk.inTurn(async () => {
    const { text, base, theirs } = draftOf(file);
    if (!base || text === base.text) return;
    if (theirs) {
      const hint = "Choose above its source whether to keep your text or the file's.";
      throw new SnaprefError("usage", `${file} has changed on disk since you began to edit it`, { hint });
    }
    try {
      const saved = await connection.ask("save", { file, text, version: base.version });
      const typedSince = draftOf(file).text;
      put(file, { text: typedSince === text ? saved.text : typedSince, base: saved });
    } catch (thrown) {
      await read(file);
      throw thrown;
    }
  });
}

/** Ends a conflict in the user's favour. */
export function overwrite(file: string): Promise<void> {
  const { text, base, theirs } = draftOf(file);
  put(file, { text, base: theirs ?? base });
  return save(file);
}

export function discard(file: string): void {
  const { base, theirs = base } = draftOf(file);
  if (theirs) put(file, { text: theirs.text, base: theirs });
}

export function keepDraftsCurrent(): void {
  const reload = (files: Iterable<string>): void => {
    for (const file of files) if (drafts.value.has(file)) void load(file);
  };
  server.changed.follow(() => reload(server.changed.value));
  connection.state.follow(() => connection.state.value === "open" && reload(drafts.value.keys()));
  addEventListener("beforeunload", (event) => [...drafts.value.values()].some(isUnsaved) && event.preventDefault());
}
