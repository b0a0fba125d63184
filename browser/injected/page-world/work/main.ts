// Runs in the page's own world, follows the work that the page starts, and tells our isolated world of it when asked.
import { WORK_ANSWER, WORK_QUESTION, type WorkQuestion } from "../../../work/work-api.ts";
import { answer, noteMessage } from "./ledger.ts";
import { apply, dispatch, listen, parse, real, stringify, watch } from "./natives.ts";
import { watchRequests } from "./requests.ts";
import { watchTasks } from "./tasks.ts";
import { watchTimers } from "./timers.ts";

watchTimers();
watchRequests();
watchTasks();
watch(MessagePort.prototype, "postMessage", (call, args) => {
  noteMessage();
  return call(args);
});

function reply(event: Event): void {
  const { pending: listed, messages: posted } = answer(parse((event as CustomEvent<string>).detail) as WorkQuestion);
  // Some old libraries give arrays a `toJSON`, so each entry is written by itself.
  const detail = `{"pending":[${listed.map((work) => stringify(work)).join()}],"messages":${posted}}`;
  apply(dispatch, window, [new real.CustomEvent(WORK_ANSWER, { detail })]);
}

const listenForQuestions = (): void => apply(listen, window, [WORK_QUESTION, reply]);
listenForQuestions();
// `document.open` removes every listener, and replaces the document's root.
new MutationObserver(listenForQuestions).observe(document, { childList: true });
