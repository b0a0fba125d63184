// The browser's own functions, taken now, before the page or its libraries can replace them.

export type Native = (...args: never[]) => unknown;

export const { apply, get } = Reflect;
export const { stringify, parse } = JSON;
export const now: () => number = performance.now.bind(performance);
export const [listen, dispatch, sourceOf] = [
  get(EventTarget.prototype, "addEventListener"),
  get(EventTarget.prototype, "dispatchEvent"),
  get(Function.prototype, "toString"),
];
const getterOf = (name: string): unknown => get(Object.getOwnPropertyDescriptor(window, name) ?? {}, "get");
const [eventGetter, isClosed] = [getterOf("event") as () => Event | undefined, getterOf("closed") as () => boolean];
const own = window;
export const real = { CustomEvent, Function, Request, Response, URL };

export function currentEvent(): Event | undefined {
  return apply(eventGetter, window, []);
}

/** Puts `around` around a function. That stays the browser's own behind a Proxy, so it behaves and prints as before. */
export function watch(
  owner: object | undefined,
  name: string,
  around: (call: (args: unknown[]) => unknown, args: unknown[], self: object) => unknown,
): void {
  const native = owner && (get(owner, name) as Native | undefined);
  if (!owner || !native) return;
  function toString(this: unknown): string {
    return apply(sourceOf, this === watched ? native : this, []);
  }
  function trap(_: Native, self: object, args: unknown[]): unknown {
    const call = (given: unknown[]): unknown => apply(native as Native, self, given);
    return owner === own && (self ?? own) !== own ? call(args) : around(call, args, self);
  }
  const watched: Native = new Proxy(native, {
    // Libraries borrow clean functions from a frame that they then remove. The browser drops a callback that the code
    // of a removed frame has scheduled, so none of ours may then be on the stack.
    get apply() {
      return apply(isClosed, own, []) ? undefined : trap;
    },
    get: (_, key) => (key === "toString" ? toString : (get(native, key) as unknown)),
  });
  Reflect.set(owner, name, watched);
}
