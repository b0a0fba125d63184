// For the recorder. The browser does not say whether a script or its own Back button moved through the history.
import { HISTORY_EVENT } from "../../recording/recording-api.ts";

const [announce, PlainEvent] = [dispatchEvent.bind(window), Event];

function announceCalls(owner: object, names: string[]): void {
  for (const name of names) {
    const announcing = new Proxy(Reflect.get(owner, name) as () => unknown, {
      apply(original, self, args) {
        announce(new PlainEvent(HISTORY_EVENT));
        return Reflect.apply(original, self, args) as unknown;
      },
    });
    Reflect.set(owner, name, announcing);
  }
}

announceCalls(History.prototype, ["back", "forward", "go"]);
if ("Navigation" in globalThis) announceCalls(Navigation.prototype, ["back", "forward", "traverseTo"]);
