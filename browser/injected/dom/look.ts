/** For each key, the answer of each function at its own place. One map for all is much quicker to fill than one each. */
const answers = new Map<unknown, unknown[]>();
let places = 0;
/** Stands for an answer of undefined. */
const NOTHING = Symbol();

/** Remembers `compute` for one look at the page, during which the page cannot change. */
export function perLook<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const place = places++;
  return (key) => {
    let ofKey = answers.get(key);
    if (!ofKey) answers.set(key, (ofKey = Array<unknown>(places)));
    const known = ofKey[place];
    if (known !== undefined) return (known === NOTHING ? undefined : known) as Value;
    const value = compute(key);
    ofKey[place] = value === undefined ? NOTHING : value;
    return value;
  };
}

/** Call whenever the page may have run: at each call from Node, in each event and after each await. */
export function newLook(): void {
  if (answers.size > 0) answers.clear();
}

export const styleOf: (element: Element) => CSSStyleDeclaration = perLook((element) => getComputedStyle(element));

/** Each read of a computed style checks anew that it is current, and this one is read most. */
export const displayOf: (element: Element) => string = perLook((element) => styleOf(element).display);
