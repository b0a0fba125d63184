const caches: Map<unknown, unknown>[] = [];

/** Remembers `compute` for one look at the page, during which the page cannot change. */
export function perLook<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  caches.push(cache);
  return (key) => {
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key) as Value;
  };
}

/** Call whenever the page may have run: at each call from Node, in each event and after each await. */
export function newLook(): void {
  for (const cache of caches) if (cache.size > 0) cache.clear();
}

export const styleOf: (element: Element) => CSSStyleDeclaration = perLook((element) => getComputedStyle(element));
