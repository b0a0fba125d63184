import { afterAll } from "vitest";
import { createBrowserManager, createBrowserTools, type ManagerOptions } from "../../../index.ts";

const managers: { close(): Promise<void> }[] = [];
afterAll(() => Promise.all(managers.map((manager) => manager.close())));

/** A manager, closed after the test file has run. `run(id)` calls its tools as a model would. */
export function host(options: ManagerOptions) {
  const manager = createBrowserManager(options);
  managers.push(manager);
  const tools = createBrowserTools(manager);
  const run = (runId: string) => {
    const call = async (name: string, input: unknown, signal?: AbortSignal) => {
      const result = await tools.find((tool) => tool.name === `browser_${name}`)!.execute(input, { runId, signal });
      return { ...result, text: result.content.flatMap((part) => (part.type === "text" ? part.text : [])).join() };
    };
    return {
      call,
      open: async (url: string) => (await call("open", { url })).text,
      snapshot: async (view = {}) => (await call("snapshot", view)).text,
      act: async (...steps: unknown[]) => (await call("act", { steps })).text,
    };
  };
  return { manager, tools, run };
}

export const refOf = (snapshot: string, name: string) => new RegExp(`"${name}" \\[(.+?)\\]`).exec(snapshot)![1]!;
