// The mocks that are in force, and which of them takes a request.
import { isMap, jsonIn } from "../../base/index.ts";
import type { WholeAnswer, PausedRequest } from "../driver/network.ts";
import { headerOf } from "./headers.ts";
import { urlGlob } from "./url-glob.ts";

export interface Mock extends Partial<WholeAnswer> {
  /** A URL glob. */
  url: string;
  method?: string;
  /** A part of the request's JSON body. */
  match?: unknown;
  delayMs?: number;
  abort?: boolean;
  times?: number;
  /** The server answers. */
  pass?: boolean;
  /** With `pass`, it sees each whole answer of the server, and may give another in its place. */
  change?(answer: WholeAnswer, request: PausedRequest): WholeAnswer | undefined;
  /** Answers from a recording. A request that is not in it is left to older mocks, and fails if none takes it. */
  replay?(request: PausedRequest): WholeAnswer | undefined;
  /** The recording's name, for messages. */
  source?: string;
}

interface ActiveMock extends Mock {
  matches(url: string): boolean;
  used: number;
}

/** Whether `whole` has all that `part` has. Maps may have more keys, and lists must be equally long. */
export function holdsPart(
  whole: unknown,
  part: unknown,
  same: (a: unknown, b: unknown) => boolean = Object.is,
): boolean {
  if (Array.isArray(part) && Array.isArray(whole))
    return part.length === whole.length && part.every((item, index) => holdsPart(whole[index], item, same));
  if (!isMap(part) || !isMap(whole)) return same(whole, part);
  return Object.entries(part).every(([key, item]) => Object.hasOwn(whole, key) && holdsPart(whole[key], item, same));
}

/** The method that a CORS preflight asks about. */
export function preflightMethod(request: PausedRequest): string | undefined {
  return request.method === "OPTIONS" ? headerOf(request, "access-control-request-method") : undefined;
}

export class Mocks {
  /** Newest first. */
  #active: ActiveMock[] = [];
  readonly #ended: ActiveMock[] = [];

  get all(): readonly Mock[] {
    return this.#active;
  }

  /** Oldest first. */
  get unused(): Mock[] {
    return [...this.#ended, ...this.#active.toReversed()].filter(({ used }) => used === 0);
  }

  add(mock: Mock): Mock {
    const active = { ...mock, matches: urlGlob(mock.url), used: 0 };
    this.#active.unshift(active);
    return active;
  }

  remove(mocks: readonly Mock[], { forget = false } = {}): void {
    if (!forget) this.#ended.push(...this.#active.filter((mock) => mocks.includes(mock) && mock.used === 0));
    this.#active = this.#active.filter((mock) => !mocks.includes(mock));
  }

  /** Whether a mock may answer, in the server's place, the request that this preflight asks about. */
  answersPreflight(url: string, method: string): boolean {
    const mock = this.#for(url, method).find(({ pass, match }) => !pass || match === undefined);
    return mock !== undefined && !mock.pass;
  }

  /** The newest mock that takes the request, which counts as a use. A recording comes without an answer if it has none. */
  take(request: PausedRequest): { mock: Mock; replayed?: WholeAnswer } | undefined {
    let lacking: ActiveMock | undefined;
    for (const mock of this.#for(request.url, request.method)) {
      if (mock.match !== undefined && !holdsPart(jsonIn(request.body ?? ""), mock.match)) continue;
      const replayed = mock.replay?.(request);
      if (mock.replay && !replayed) lacking ??= mock;
      else return used(mock, replayed);
    }
    return lacking && used(lacking);
  }

  #for(url: string, method: string): ActiveMock[] {
    return this.#active.filter(
      (mock) =>
        mock.used < (mock.times ?? Infinity) &&
        (mock.method ?? method).toUpperCase() === method.toUpperCase() &&
        mock.matches(url),
    );
  }
}

function used(mock: ActiveMock, replayed?: WholeAnswer): { mock: Mock; replayed?: WholeAnswer } {
  mock.used++;
  return { mock, replayed };
}
