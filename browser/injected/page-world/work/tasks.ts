// Follows the browser's short tasks that come between an action and its request or its result. axios, for one, reads a
// cookie before each request, and for that moment the page would seem to have finished.
import { begin, end, finish, follow, type Work, workOf } from "./ledger.ts";
import { apply, get, listen, type Native, real, watch } from "./natives.ts";

/** By interface: what the report calls the task, and the methods that give a promise of it. */
const PROMISED: Record<string, [name: string, methods: string]> = {
  CookieStore: ["cookies", "get getAll set delete"],
  Blob: ["a file", "text arrayBuffer bytes"],
  SubtleCrypto: [
    "cryptography",
    "digest sign verify encrypt decrypt importKey exportKey generateKey deriveKey deriveBits",
  ],
  CacheStorage: ["the cache", "open match"],
  Cache: ["the cache", "match"],
  Scheduler: ["a scheduled task", "yield"],
};

/** Some interfaces exist only in a secure context. */
const prototypeOf = (name: string): object | undefined =>
  (get(window, name) as { prototype: object } | undefined)?.prototype;

function endAtEvent<Target extends object>(work: Work, target: Target, ...types: string[]): Target {
  workOf.set(target, work);
  for (const type of types) apply(listen, target, [type, () => end(work), { once: true }]);
  return target;
}

function watchStorageAndFiles(): void {
  watch(prototypeOf("IDBFactory"), "open", (call, args) => {
    const opening = call(args) as object;
    return endAtEvent(begin("task", "IndexedDB"), opening, "success", "error");
  });
  watch(prototypeOf("IDBDatabase"), "transaction", (call, args) => {
    const transaction = call(args) as object;
    return endAtEvent(begin("task", "IndexedDB"), transaction, "complete", "abort");
  });
  for (const method of ["readAsText", "readAsDataURL", "readAsArrayBuffer", "readAsBinaryString"])
    watch(FileReader.prototype, method, (call, args, reader) => {
      call(args);
      endAtEvent(begin("task", "a file"), reader, "load", "error", "abort");
    });
}

/** A page often shows its next state only when the old one has been animated away. */
function watchAnimations(): void {
  watch(Element.prototype, "animate", (call, args) => {
    const animation = call(args) as Animation;
    const lengthMs = Number(animation.effect?.getComputedTiming().endTime);
    return lengthMs > 0 ? endAtEvent(begin("timer", "animate", lengthMs), animation, "finish", "cancel") : animation;
  });
  watch(Document.prototype, "startViewTransition", (call, args) => {
    const options = args[0] as Native | { update?: unknown } | null | undefined;
    const update = options instanceof real.Function ? options : options?.update;
    if (!(update instanceof real.Function)) return call(args);
    const work = begin("task", "a view transition");
    const run = (): unknown => (void finish(work), apply(update, undefined, []));
    return call([update === options ? run : { ...(options as object), update: run }]);
  });
}

export function watchTasks(): void {
  for (const [owner, [name, methods]] of Object.entries(PROMISED))
    for (const method of methods.split(" "))
      watch(prototypeOf(owner), method, (call, args) => {
        const promise = call(args);
        return follow(begin("task", name), promise);
      });
  watchStorageAndFiles();
  watchAnimations();
}
