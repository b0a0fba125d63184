// Which elements have a click listener. Only the page's own world can see that, and it tells us by an event.
import { LISTENER_EVENT } from "../../model/page-api.ts";

export const hasListener: WeakSet<EventTarget> = new WeakSet();

export function noteListeners(): void {
  addEventListener(LISTENER_EVENT, (event) => hasListener.add(event.composedPath()[0] ?? window), true);
}
