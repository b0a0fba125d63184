import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Tabs } from "../../../reporters/html/page/index.ts";
import type { LiveState } from "../../../runner/index.ts";
import { Action } from "../shell/action.tsx";
import { tell } from "../state/server.ts";

export function AddressBar({ live, isOperable }: { live?: LiveState; isOperable: boolean }): VNode {
  const [typed, setTyped] = useState<string>();
  const url = live?.tabs.find(({ id }) => id === live.shown)?.url ?? "";
  const common = { look: "small quiet", disabled: !isOperable };
  return (
    <form
      class="address-bar grows"
      onSubmit={(event) => {
        event.preventDefault();
        tell("go", { url: (typed ?? url).trim() });
        setTyped(undefined);
      }}
    >
      <Action {...common} icon="left" title="Back" onClick={() => tell("go", { to: "back" })} />
      <Action {...common} icon="right" title="Forward" onClick={() => tell("go", { to: "forward" })} />
      <Action {...common} icon="reload" title="Reload" onClick={() => tell("go", { to: "reload" })} />
      <input
        class="grows"
        aria-label="Address"
        autocomplete="off"
        spellcheck={false}
        readOnly={!isOperable}
        value={typed ?? url}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Escape" && setTyped(undefined)}
        onBlur={() => setTyped(undefined)}
      />
    </form>
  );
}

export function BrowserTabs({
  live: { tabs, shown = "" },
  isOperable,
}: {
  live: LiveState;
  isOperable: boolean;
}): VNode {
  const choices = tabs.map(({ id, url, user }) => ({
    name: id,
    content: (
      <>
        {user !== undefined && <b>{user}</b>}{" "}
        <span title={url}>{url.replace(/^https?:\/\/[^/]*(?=\/.)|^https?:\/\//, "")}</span>
      </>
    ),
  }));
  return (
    <div class="browser-tabs">
      <Tabs label="Tabs" tabs={choices} chosen={shown} onChoose={(id) => isOperable && tell("showTab", { id })} />
    </div>
  );
}
