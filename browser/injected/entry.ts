// How a call from Node reaches the function of its name.
import type { PageApi } from "../model/page-api.ts";
import { newLook } from "./dom/look.ts";
import { reportHeldSecrets } from "./input/held-secrets.ts";

const api = {} as PageApi;

/** A script that runs a second time in one document must not replace the functions that hold its state. */
export function offerCalls(calls: Partial<PageApi>): void {
  Object.assign(api, { ...calls, ...api });
}

/** Gives the method's result to `use`. One that is there already is not made to wait for a promise. */
export function withResult<T>(method: keyof PageApi, args: unknown[], use: (result: unknown) => T): T | Promise<T> {
  const result: unknown = Reflect.apply(api[method], undefined, args);
  return result instanceof Promise ? result.then(use) : use(result);
}

/** One JSON text crosses the protocol much faster than a tree of values. */
function toJson(result: unknown): string {
  newLook();
  reportHeldSecrets();
  return JSON.stringify(result ?? null);
}

/** Undefined if the script that has the method has not run here. */
export function call(method: keyof PageApi, json: string): string | Promise<string> | undefined {
  newLook();
  return method in api ? withResult(method, JSON.parse(json) as unknown[], toJson) : undefined;
}
