// Runs in the page's own world, and follows the timers, animation frames and requests that the page starts. Each function
// stays the browser's own behind a Proxy, so it behaves and prints as before.

import {
  LONGEST_TIMER_MS,
  type PendingWork,
  WORK_ANSWER,
  WORK_QUESTION,
  type WorkAnswer,
  type WorkQuestion,
} from "../../work/work-api.ts";

interface Work {
  kind: "request" | "timer" | "animation";
  /** A request's method and URL, or a callback's source. */
  name: string;
  delayMs: number;
  began: number;
  /** An interval or a long timer led to it, and not an action or the page's load. */
  isBackground: boolean;
  /** The latest distinct timers and requests that led to it. */
  trail: readonly Ancestor[];
  /** When the loop that it belongs to began. */
  loopSince: number | undefined;
  /** When it was first found to be late. */
  lateSince?: number;
}

interface Ancestor {
  name: string;
  /** When it first came in this chain, and how often it has come. */
  since: number;
  times: number;
}

type Native = (...args: never[]) => unknown;

const LONGEST_TRAIL = 8;
/** Promises and libraries give unrelated callbacks one source, so a few repeats do not yet make a loop. */
const LOOP_REPEATS = 5;
/** How many awaits in a row still count as a part of the callback before them. */
const MICROTASK_DEPTH = 16;
/** A callback that stays late for this long was cancelled in a way that we cannot see, or its frame is not being drawn. */
const OVERDUE_MS = window === top ? 1000 : 250;
const MOST_REPORTED = 50;

// Taken now, before the page or its libraries can replace them.
const { apply, get } = Reflect;
const { stringify, parse } = JSON;
const [now, { timeOrigin }] = [performance.now.bind(performance), performance];
const [listen, dispatch, sourceOf] = [
  get(EventTarget.prototype, "addEventListener"),
  get(EventTarget.prototype, "dispatchEvent"),
  get(Function.prototype, "toString"),
];
const getterOf = (name: string): unknown => get(Object.getOwnPropertyDescriptor(window, name) ?? {}, "get");
const [currentEvent, isClosed] = [getterOf("event") as () => Event | undefined, getterOf("closed") as () => boolean];
const parseUrl = URL.parse.bind(URL);
const own = window;
const SETTLED = Promise.resolve();
const real = { CustomEvent, Function, Request, Response, URL };

const pending = new Set<Work>();
/** The work of each XMLHttpRequest and Response. */
const requests = new WeakMap<object, Work>();
/** The work whose callback is running. What that callback starts is its offspring. */
let cause: Work | undefined;
let messages = 0;

function begin(kind: Work["kind"], name: string, delayMs = 0, parent = currentCause()): Work {
  const began = now();
  const step = `${delayMs} ${name}`;
  const same = parent?.trail.find((ancestor) => ancestor.name === step);
  const itself = { name: step, since: same?.since ?? began, times: (same?.times ?? 0) + 1 };
  // A request for something new is progress, whatever timers came before it.
  const others = kind === "request" && !same ? [] : (parent?.trail.filter((ancestor) => ancestor !== same) ?? []);
  const work: Work = {
    kind,
    name,
    delayMs,
    began,
    isBackground: parent?.isBackground === true || delayMs > LONGEST_TIMER_MS.absence,
    trail: [...others.slice(1 - LONGEST_TRAIL), itself],
    loopSince: parent?.loopSince ?? (kind !== "request" && itself.times > LOOP_REPEATS ? itself.since : undefined),
  };
  if (!work.isBackground) pending.add(work);
  return work;
}

function currentCause(): Work | undefined {
  const target = cause ? undefined : apply(currentEvent, window, [])?.target;
  return target ? requests.get(target) : cause;
}

/** Ends `work` as its callback is about to run. It stays the cause for the promises that follow in the same task. */
async function finish(work: Work): Promise<void> {
  pending.delete(work);
  cause = work;
  for (let depth = 0; depth < MICROTASK_DEPTH && cause === work; depth++) await SETTLED;
  if (cause === work) cause = undefined;
}

/** Gives a new promise, since a handler on the page's own would hide a rejection that the page does not handle. */
async function follow(work: Work, promise: unknown): Promise<unknown> {
  try {
    const value = await promise;
    if (value instanceof real.Response) requests.set(value, work);
    return value;
  } finally {
    void finish(work);
  }
}

function watch(
  owner: object,
  name: string,
  around: (call: (args: unknown[]) => unknown, args: unknown[], self: object) => unknown,
): void {
  const native = get(owner, name) as Native | undefined;
  if (!native) return;
  const printed = (): string => apply(sourceOf, native, []);
  function trap(_: Native, self: object, args: unknown[]): unknown {
    const call = (given: unknown[]): unknown => apply(native as Native, self, given);
    return owner === own && (self ?? own) !== own ? call(args) : around(call, args, self);
  }
  const watched = new Proxy(native, {
    // Libraries borrow clean functions from a frame that they then remove. The browser drops a callback that the code
    // of a removed frame has scheduled, so none of ours may then be on the stack.
    get apply() {
      return apply(isClosed, own, []) ? undefined : trap;
    },
    get: (_, key) => (key === "toString" ? printed : (get(native, key) as unknown)),
  });
  Reflect.set(owner, name, watched);
}

/** `setTimeout`, `setInterval` or `requestAnimationFrame`. */
function watchScheduler(kind: Work["kind"], name: string, scheduled: Map<unknown, Work>): void {
  watch(window, name, (call, args) => {
    const [callback, delay] = args;
    const wanted = kind === "timer" && typeof delay !== "object" ? Math.max(0, Number(delay) || 0) : 0;
    const isOwn = callback instanceof real.Function;
    if (!isOwn && name === "setInterval") return call(args);
    const source = isOwn ? apply(sourceOf, callback, []) : "";
    function run(this: unknown, ...given: unknown[]): unknown {
      scheduled.delete(id);
      void finish(work);
      return isOwn ? apply(callback as Native, this, given) : undefined;
    }
    // Code in a text, or another frame's function, must reach the browser as it is. Our own callback then follows it.
    const id = call(isOwn ? [run, ...args.slice(1)] : args);
    if (!isOwn) call([run, wanted]);
    const work = begin(kind, source, name === "setInterval" ? Infinity : wanted);
    if (!work.isBackground) scheduled.set(id, work);
    return id;
  });
}

function watchCancelling(name: string, scheduled: Map<unknown, Work>): void {
  watch(window, name, (call, args) => {
    const id = typeof args[0] === "string" ? Number(args[0]) : args[0];
    const work = scheduled.get(id);
    if (work) pending.delete(work);
    scheduled.delete(id);
    return call(args);
  });
}

function requestName(method: unknown, url: unknown): string {
  const written = typeof url === "string" || url instanceof real.URL ? String(url) : "";
  const absolute = parseUrl(written, document.baseURI)?.href ?? written;
  return `${typeof method === "string" ? method.toUpperCase() : "GET"} ${absolute.split("#", 1)[0]}`;
}

function watchRequests(): void {
  watch(window, "fetch", (call, args) => {
    const [input, init] = args as [unknown, RequestInit | null | undefined];
    const { method, url } = input instanceof real.Request ? input : { method: undefined, url: input };
    const answer = call(args);
    return follow(begin("request", requestName(init?.method ?? method, url)), answer);
  });
  // Reading a body whole is the rest of its request. Reading it as a stream is not.
  for (const reader of ["json", "text", "blob", "arrayBuffer", "bytes", "formData"]) {
    watch(Response.prototype, reader, (call, args, response) => {
      const [body, fetched] = [call(args), requests.get(response)];
      return fetched ? follow(begin("request", fetched.name, 0, fetched), body) : body;
    });
  }
  watch(Response.prototype, "clone", (call, args, response) => {
    const [copy, fetched] = [call(args) as Response, requests.get(response)];
    if (fetched) requests.set(copy, fetched);
    return copy;
  });
  const names = new WeakMap<object, string | undefined>();
  function end(this: object): void {
    const work = requests.get(this);
    if (work) pending.delete(work);
  }
  watch(XMLHttpRequest.prototype, "open", (call, args, request) => {
    const opened = call(args);
    end.call(request);
    names.set(request, args.length > 2 && !args[2] ? undefined : requestName(args[0], args[1]));
    return opened;
  });
  watch(XMLHttpRequest.prototype, "send", (call, args, request) => {
    const [sent, name] = [call(args), names.get(request)];
    if (name === undefined || (request as XMLHttpRequest).readyState !== XMLHttpRequest.OPENED) return sent;
    requests.set(request, begin("request", name));
    apply(listen, request, [
      "loadend",
      function (this: XMLHttpRequest) {
        // Its own handler may have sent it again.
        if (this.readyState !== XMLHttpRequest.OPENED) end.call(this);
      },
      { once: true },
    ]);
    return sent;
  });
}

function answer({ longestTimerMs, giveUp }: WorkQuestion): WorkAnswer {
  const listed: PendingWork[] = [];
  for (const work of pending) {
    const { kind, name, delayMs, began, loopSince } = work;
    // Counted from when we notice, because a long task also makes a timer late.
    if (kind !== "request" && now() > began + delayMs) work.lateSince ??= now();
    if (now() - (work.lateSince ?? Infinity) > OVERDUE_MS) pending.delete(work);
    if (!pending.has(work) || delayMs > longestTimerMs || (kind === "animation" && document.hidden)) continue;
    if (giveUp) {
      work.isBackground = true;
      pending.delete(work);
    }
    const loop = loopSince === undefined ? undefined : { id: timeOrigin + loopSince, ms: began - loopSince };
    const dueInMs = kind === "timer" ? began + delayMs - now() : undefined;
    // A URL is cut by Node, after its secrets have been masked.
    listed.push({ kind, name: kind === "request" ? name : name.slice(0, 200), delayMs, dueInMs, loop });
  }
  return { pending: listed.slice(0, MOST_REPORTED), messages };
}

const [timers, animations] = [new Map<unknown, Work>(), new Map<unknown, Work>()];
for (const name of ["setTimeout", "setInterval"]) watchScheduler("timer", name, timers);
for (const name of ["clearTimeout", "clearInterval"]) watchCancelling(name, timers);
watchScheduler("animation", "requestAnimationFrame", animations);
watchCancelling("cancelAnimationFrame", animations);
watchRequests();
watch(MessagePort.prototype, "postMessage", (call, args) => {
  if (!cause?.isBackground) messages++;
  return call(args);
});

function reply(event: Event): void {
  const { pending: listed, messages: posted } = answer(parse((event as CustomEvent<string>).detail) as WorkQuestion);
  // Some old libraries give arrays a `toJSON`, so each entry is written by itself.
  const detail = `{"pending":[${listed.map((work) => stringify(work)).join()}],"messages":${posted}}`;
  apply(dispatch, window, [new real.CustomEvent(WORK_ANSWER, { detail })]);
}

const listenForQuestions = (): void => apply(listen, window, [WORK_QUESTION, reply]);
listenForQuestions();
// `document.open` removes every listener, and replaces the document's root.
new MutationObserver(listenForQuestions).observe(document, { childList: true });
