// The states of tabs over time, not yet masked. Looking is cheap: nothing is parsed unless the trace is kept.
import { Deadline, quote } from "../../base/index.ts";
import type { Frame } from "../model/frame.ts";
import { isNotReady } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import type { World } from "../model/world.ts";
import type { DocumentLook, Part, PartId } from "./parts.ts";

const PATIENCE_MS = { top: 3000, frame: 1000 };
const RECENT_MS = 10;
/** A list of parts can only be dropped whole, so one that has grown to this share of the limit is begun anew. */
const LIST_SHARE = 1 / 4;

/** The parts of one document. */
export class RecordedParts {
  readonly name: string = crypto.randomUUID();
  readonly worldId: string;
  size = 0;
  /** The size of the first look, which is the whole document. */
  firstSize = 0;
  isDropped = false;
  #lists: string[] = [];
  #parsed: Part[] | undefined;

  constructor(worldId: string) {
    this.worldId = worldId;
  }

  get all(): Part[] {
    return (this.#parsed ??= this.#lists.flatMap((json) => JSON.parse(json) as Part[]));
  }

  add(json: string): void {
    if (this.isDropped || json === "[]") return;
    this.#lists.push(json);
    this.#parsed = undefined;
    this.size += json.length;
    this.firstSize ||= json.length;
  }

  drop(): void {
    [this.isDropped, this.#lists, this.size] = [true, [], 0];
  }
}

export interface DocumentState {
  frameId: string;
  parts: RecordedParts;
  root: PartId;
}

export interface PageState extends Pick<DocumentLook, "title" | "viewport"> {
  url: string;
  /** By `performance.now`. */
  time: number;
  /** The top document first. Empty if the tab has never answered. */
  documents: DocumentState[];
  notes: string[];
}

type FrameLook = DocumentState & Omit<DocumentLook, "parts">;

/** Why the tab cannot be looked at now. */
function obstacleOf(page: Page): string | undefined {
  const dialog = page.context.dialogs.current;
  if (dialog) return `A dialog is open (${[dialog.type, dialog.message && quote(dialog.message)].join(" ").trim()})`;
  if (page.ended) return `The tab is gone (${page.ended.message})`;
  return page.main.pending?.started ? `The tab is waiting for ${page.main.pending.url}` : undefined;
}

export class PageHistory {
  /** Whether documents were dropped to keep within the limit. */
  hasDropped = false;
  readonly #mostBytes: number;
  /** Oldest first. */
  #kept: RecordedParts[] = [];
  readonly #current = new WeakMap<World, RecordedParts>();
  readonly #unanswered = new WeakSet<World>();
  readonly #latest = new WeakMap<Page, PageState>();

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
  }

  /** As `look`, but a look that has only just ended will do, as between two steps. */
  async recentLook(page: Page): Promise<PageState> {
    const latest = obstacleOf(page) ? undefined : this.#latest.get(page);
    return latest && performance.now() - latest.time < RECENT_MS ? latest : this.look(page);
  }

  /** The tab as it is now, or else as it was last seen, with a note that says why. It never fails. */
  async look(page: Page, { thorough = false } = {}): Promise<PageState> {
    const frames = obstacleOf(page) ? [] : [page.main, ...page.frames.all().filter(({ parent }) => parent)];
    const looks = await Promise.all(frames.map((frame) => this.#lookInTime(frame, thorough)));
    const [[top], time] = [looks, performance.now()];
    if (!top) {
      const { width, height } = page.context.emulator.settings;
      const earlier = this.#latest.get(page);
      const why = obstacleOf(page) ?? "The page did not answer";
      const note = earlier ? `${why}, so this is the page as it was last seen.` : `${why}, so it was not recorded.`;
      return { url: page.url, title: "", viewport: { width, height }, documents: [], ...earlier, time, notes: [note] };
    }
    const documents = looks.filter((look) => look !== undefined);
    const notes = new Set(documents.flatMap(({ gaps }) => gaps));
    if (documents.length < looks.length) notes.add("A frame is blank here, because it was loading or did not answer.");
    const state = { url: page.url, title: top.title, viewport: top.viewport, time, documents, notes: [...notes] };
    this.#latest.set(page, state);
    return state;
  }

  async #lookInTime(frame: Frame, thorough: boolean): Promise<FrameLook | undefined> {
    const look = async (): Promise<FrameLook | undefined> => {
      const world = frame.currentWorld ?? (await frame.world());
      if (!world || this.#unanswered.has(world) || frame.busy) return undefined;
      const parts = this.#partsFor(world);
      this.#unanswered.add(world);
      try {
        if (frame.children.size > 0) await world.linkChildFrames();
        const answer = await world.call("recordDocument", { list: parts.name, thorough });
        if (isNotReady(answer)) return undefined;
        parts.add(answer.parts);
        this.#keepWithinLimit();
        return { ...answer, frameId: frame.id, parts };
      } catch (error) {
        // The page may still answer, as when a dialog closes, and later parts would build on that lost answer.
        this.#current.delete(world);
        throw error;
      } finally {
        this.#unanswered.delete(world);
      }
    };
    return Deadline.run(frame.parent ? PATIENCE_MS.frame : PATIENCE_MS.top, "the trace", look).catch(() => undefined);
  }

  #partsFor(world: World): RecordedParts {
    const current = this.#current.get(world);
    // A document that is over the limit by itself is not read whole again and again.
    if (current && current.firstSize > this.#mostBytes) return current;
    if (current && !current.isDropped && current.size - current.firstSize < this.#mostBytes * LIST_SHARE)
      return current;
    const parts = new RecordedParts(world.id);
    this.#current.set(world, parts);
    this.#kept.push(parts);
    return parts;
  }

  /** The end of a test says most about its failure, so the oldest documents go first. */
  #keepWithinLimit(): void {
    let total = this.#kept.reduce((sum, { size }) => sum + size, 0);
    if (total <= this.#mostBytes) return;
    const tooLarge = this.#kept.filter(({ size }) => size > this.#mostBytes);
    for (const parts of [...tooLarge, ...this.#kept]) {
      if (total <= this.#mostBytes) break;
      total -= parts.size;
      parts.drop();
    }
    this.#kept = this.#kept.filter(({ isDropped }) => !isDropped);
    this.hasDropped = true;
  }
}
