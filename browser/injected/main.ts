// Runs in an isolated world at the start of every document: the page can neither see it nor patch what it uses.
import { appeared } from "./work/appeared.ts";
import { listenForScripts } from "./work/scripts.ts";
import { pendingWork } from "./work/work.ts";
import { ENTRY_NAME, isNotReady, type PageApi, type StartMethod } from "../model/page-api.ts";
import { isCopying } from "./clipboard/copying.ts";
import { answerRead, hasPasted, offerPaste } from "./clipboard/pasting.ts";
import { concealFocused, concealSecrets, endConcealing } from "./pictures/conceal.ts";
import { endGuard, guard, insertText, listenForInput } from "./input/guard.ts";
import { followSecret } from "./input/held-secrets.ts";
import { noteListeners } from "./reading/listeners.ts";
import { finishAnimationsAtOnce, hurry } from "./dom/hurry.ts";
import { newLook } from "./dom/look.ts";
import { scrollEnded, watchForMotion } from "./dom/motion.ts";
import { attachedElement, DETACHED, frameOwner, idOf, knownElement, linkFrame, onElement } from "./dom/nodes.ts";
import { runQuery } from "./targets/query.ts";
import { sighted } from "./targets/sighting.ts";
import { useTestIdAttribute } from "./targets/test-id.ts";
import { attribute, lastState, readers } from "./reading/reading.ts";
import { changed, drawn, isAnimating, loaded, nextFrame } from "./dom/waits.ts";
import { aim } from "./input/aim.ts";
import { beginTyping, editorDrawing, focus, focused, laterValue, paste } from "./input/fields.ts";
import { answered } from "./work/answered.ts";
import { hideResizes, listenForResizes } from "./pictures/resizes.ts";
import { call, offerCalls, withResult } from "./entry.ts";

const calls: Pick<PageApi, StartMethod> = {
  query(query, scopes, { sights, call: sequel, callBy = 0 } = {}) {
    hurry();
    const items = runQuery(query, scopes);
    const [match, other] = Array.isArray(items) ? items.filter((item) => "node" in item) : [];
    const element = match && !other && knownElement(match.node);
    if (!element) return items;
    if (sights) match.sighting = sighted(element).sighting;
    if (!sequel || Date.now() >= callBy) return items;
    const [method, ...rest] = sequel;
    return withResult(method, [match.node, ...rest], (answer) => {
      match.answer = answer;
      return items;
    });
  },
  sighted: onElement(sighted),
  ...readers,
  attribute,
  lastState,
  document: () => ({ url: location.href, title: document.title }),
  frameElement(frame) {
    const owner = frameOwner(frame);
    return owner ? { node: idOf(owner) } : DETACHED;
  },
  loaded,
  changed,
  pendingWork,
  async workAndQuery(question, nextAction, ...query) {
    const isIdle = (await pendingWork(question, nextAction, 1)).length === 0;
    newLook();
    return { isIdle, matches: await calls.query(...query) };
  },
  appeared: onElement(appeared),
  isAnimating,
  nextFrame,
  drawn,
  scrollEnded,
  async aim(node, request) {
    const result = await aim(node, request);
    if (isNotReady(result)) return result;
    if (request.guard) guard(request.guard, result.face);
    // The focus can open a dialog and so end the step, and by then Node must know that its text is a secret.
    if (request.typing && !result.secret && (result.kind === "text" || result.kind === "rich"))
      result.typing = await beginTyping(result.node, request.typing.append);
    return result;
  },
  guard,
  endGuard,
  focus,
  beginTyping,
  editorDrawing,
  laterValue,
  insertText,
  paste,
  followSecret,
  focused,
  answered,
  isCopying,
  offerPaste,
  hasPasted,
  answerRead,
  hideResizes,
  concealSecrets,
  concealFocused,
  endConcealing,
};

if (!Object.hasOwn(globalThis, ENTRY_NAME)) {
  offerCalls(calls);
  // These are called directly: two pass elements by reference, and two run as the script starts.
  Reflect.set(
    globalThis,
    ENTRY_NAME,
    Object.assign(call, { linkFrame, element: attachedElement, useTestIdAttribute, finishAnimationsAtOnce }),
  );

  listenForInput();
  listenForResizes();
  listenForScripts();
  watchForMotion();
  noteListeners();
}
