import { useLayoutEffect, useState } from "preact/hooks";

/** A value that components can follow. */
export class Observable<Value> {
  #value: Value;
  readonly #listeners = new Set<() => void>();

  constructor(value: Value) {
    this.#value = value;
  }

  get value(): Value {
    return this.#value;
  }

  set value(value: Value) {
    this.#value = value;
    for (const listener of this.#listeners) listener();
  }

  /** Returns what stops it. */
  follow(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

export function useValue<Value>(observable: Observable<Value>): Value {
  const [, setChanges] = useState(0);
  const { value } = observable;
  useLayoutEffect(() => {
    const renderAgain = (): void => setChanges((changes) => changes + 1);
    if (observable.value !== value) renderAgain();
    return observable.follow(renderAgain);
  }, [observable]);
  return value;
}
