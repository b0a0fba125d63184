const caches: Map<unknown, unknown>[] = [];
/** Stands for an answer of undefined, so that one lookup is enough. */
const NOTHING = Symbol();

/** Remembers `compute` for one look at the page, during which the page cannot change. */
export function perLook<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value | typeof NOTHING>();
  caches.push(cache);
  return (key) => {
    const known = cache.get(key);
    if (known !== undefined) return (known === NOTHING ? undefined : known) as Value;
    const value = compute(key);
    cache.set(key, value === undefined ? NOTHING : value);
    return value;
  };
}

/** Call whenever the page may have run: at each call from Node, in each event and after each await. */
export function newLook(): void {
  for (const cache of caches) if (cache.size > 0) cache.clear();
}

export const styleOf: (element: Element) => CSSStyleDeclaration = perLook((element) => getComputedStyle(element));

/** Each read of a computed style checks anew that it is current, and this one is read most. */
export const displayOf: (element: Element) => string = perLook((element) => styleOf(element).display);
