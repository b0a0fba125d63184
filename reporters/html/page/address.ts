// All that the reader has chosen is in the address, so that it can be shared and outlives a reload.
import { useLayoutEffect, useState } from "preact/hooks";
import type { TestResult } from "../../events.ts";
import { verdictOf, VERDICTS } from "../../results.ts";
import type { TestViewProps } from "./test/test-view.tsx";

const OF_LIST = ["status", "q", "order", "project", "tag"] as const;
const OF_TEST = ["test", "repeat", "attempt", "step", "view", "pane"] as const;

export type Address = Partial<Record<(typeof OF_LIST | typeof OF_TEST)[number], string>>;

export function hrefOf(address: Address): string {
  const given = [...OF_TEST, ...OF_LIST].flatMap((key) => (address[key] ? [[key, address[key]]] : []));
  return `#${new URLSearchParams(given).toString().replace(/%(2F|3A|40)/g, decodeURIComponent)}`;
}

/** The same list, with `test` open or with none. */
export function withTest(address: Address, test: TestResult | undefined): Address {
  const list = Object.fromEntries(OF_LIST.map((key) => [key, address[key]]));
  return { ...list, test: test?.id, repeat: test?.repeat?.toString() };
}

/** Of the runs of a test that fit the address, the one that went worst. */
export function testAt({ test: id, repeat }: Address, tests: TestResult[]): TestResult | undefined {
  return tests
    .filter((test) => test.id === id && (!repeat || test.repeat === +repeat))
    .sort((a, b) => VERDICTS.indexOf(verdictOf(a)) - VERDICTS.indexOf(verdictOf(b)))[0];
}

const numberIn = (text: string | undefined): number | undefined =>
  /^\d+$/.test(text ?? "") ? Number(text) : undefined;

/** The props that keep a test's view in step with the address. */
export function placeIn(address: Address, change: (part: Address) => void): Omit<TestViewProps, "test"> {
  return {
    place: { attempt: numberIn(address.attempt), step: numberIn(address.step), view: address.view },
    onMove: ({ attempt, step, view }) => change({ attempt: attempt?.toString(), step: step?.toString(), view }),
  };
}

const addressIn = (href: string): Address => Object.fromEntries(new URLSearchParams(href.slice(1)));
const current = (): Address => addressIn(location.hash);

/** Links add to the browser's history. A change made through the second value does not. */
export function useAddress(): [Address, (change: Address) => void] {
  const [address, setAddress] = useState(current);
  useLayoutEffect(() => {
    const follow = (): void => setAddress(current());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  function change(part: Address): void {
    const next = addressIn(hrefOf({ ...address, ...part }));
    setAddress(next);
    try {
      history.replaceState(undefined, "", hrefOf(next));
    } catch {
      // Browsers limit how often the address may change, which a held key can reach.
    }
  }
  return [address, change];
}
