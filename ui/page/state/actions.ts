// What the user can set off. Each first saves what is in the editor, so that the steps in sight are the ones that run.
import type { ListedTest } from "../../protocol.ts";
import { save } from "./drafts.ts";
import { Observable } from "./observable.ts";
import { attempt, connection, refusal } from "./server.ts";

/** The playbook of the test that is shown, and the fragments that the editor offers with it. */
export const filesInSight = new Observable<string[]>([]);

function afterSaving(work: () => Promise<unknown>): void {
  refusal.value = undefined;
  attempt(Promise.all(filesInSight.value.map(save)).then(work));
}

export function run(tests: Pick<ListedTest, "id">[]): void {
  if (tests.length > 0) afterSaving(() => connection.ask("run", { ids: tests.map(({ id }) => id) }));
}

export const resume = (): void => afterSaving(() => connection.ask("resume"));

export const recordMore = (id: string): void => afterSaving(() => connection.ask("recordMore", { id }));

/** What follows a mended step. */
export type Then = "resume" | "run" | "stay";

function mend(id: string, then: Then, change: () => Promise<void>): void {
  afterSaving(async () => {
    await change();
    if (then === "resume") await connection.ask("resume");
    if (then === "run") await connection.ask("run", { ids: [id] });
  });
}

export function retarget(request: { id: string; step: number; target: string }, then: Then): void {
  mend(request.id, then, () => connection.ask("retarget", request));
}

export function acceptBaseline(request: { id: string; step: number }, then: Then): void {
  mend(request.id, then, () => connection.ask("acceptBaseline", request));
}
