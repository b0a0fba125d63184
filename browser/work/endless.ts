// What has proved to take too long to wait for, so that a test pays for it only once.
import type { LoggedRequest } from "../network/request-log.ts";
import type { PendingWork } from "./work-api.ts";

export const LONGEST_WAIT_MS = 2000;
/** A loop that began with the page and is still repeating after this long is taken to be endless. */
const LONGEST_LOAD_LOOP_MS = 1000;

/** The same when the page starts the same thing again, though with another cursor, time or long id in its URL. */
export function keyOf({ kind, name, origin, delayMs }: PendingWork): string {
  if (kind === "timer" || kind === "animation" || kind === "task") return `${kind} ${delayMs} ${origin} ${name}`;
  const varies = (part: string): boolean => /\d/.test(part) && (!part.startsWith("/") || part.length > 10);
  return `${kind} ${name.slice(0, 2000).replace(/(?<!\/)[/=?][\w.-]+/g, (part) => (varies(part) ? "#" : part))}`;
}

export class EndlessWork {
  readonly #outlasted = new Set<string>();
  /** Requests that outlasted a wait and were then answered. One that does so again is passed over for good. */
  readonly #slowOnce = new Map<string, "answered" | "again">();
  /** Loops by their ids. */
  readonly #loops = new Set<number>();
  /** Loops by what they repeat, so that they are known when a page or an action starts them again. */
  readonly #loopKeys = { load: new Set<string>(), action: new Set<string>() };

  add(work: PendingWork): void {
    // Under a library that wraps every callback, all have one source. So a loop is passed over only while it repeats.
    (work.loop ? this.#loopKeys.action : this.#outlasted).add(keyOf(work));
    if (this.#slowOnce.has(keyOf(work))) this.#slowOnce.set(keyOf(work), "again");
  }

  /** `new` for a loop that has only now repeated for too long. */
  knows(work: PendingWork, startedBy: "load" | "action", forAbsence: boolean): boolean | "new" {
    const [key, { loop }] = [keyOf(work), work];
    // One slow answer, as from a server that was cold, must not let every later check pass before its answer.
    if (forAbsence && !loop && this.#slowOnce.get(key) === "answered") return false;
    if (!loop || this.#loops.has(loop.id)) return loop !== undefined || this.#outlasted.has(key);
    const isKnown = this.#outlasted.has(key) || this.#loopKeys[startedBy].has(key);
    if (!isKnown && loop.ms <= (startedBy === "load" ? LONGEST_LOAD_LOOP_MS : LONGEST_WAIT_MS)) return false;
    this.#loops.add(loop.id);
    if (startedBy === "load") this.#loopKeys.load.add(key);
    return isKnown || "new";
  }

  /** Finds the requests that were only slow: each one like it has had its answer. With `forget`, nothing is kept of them. */
  noteAnswered(requests: readonly LoggedRequest[], forget: boolean): void {
    if (this.#outlasted.size === 0) return;
    const keyOfRequest = ({ method, url }: LoggedRequest): string =>
      keyOf({ kind: "request", name: `${method} ${url}` });
    const unanswered = new Set(requests.filter(({ status }) => status === undefined).map(keyOfRequest));
    for (const key of requests.map(keyOfRequest)) {
      if (unanswered.has(key) || !this.#outlasted.has(key)) continue;
      if (forget) this.#outlasted.delete(key);
      else if (!this.#slowOnce.has(key)) this.#slowOnce.set(key, "answered");
    }
  }
}
