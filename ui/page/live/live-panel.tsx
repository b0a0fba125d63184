import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Point } from "../../../browser/index.ts";
import { Picture, Tabs, useShortcuts } from "../../../reporters/html/page/index.ts";
import type { CheckKind } from "../../../runner/index.ts";
import type { Mendable } from "../../protocol.ts";
import { Action } from "../shell/action.tsx";
import { useValue } from "../state/observable.ts";
import { attempt, connection, refusal, server, tell, useIsConnected } from "../state/server.ts";
import { AddressBar, BrowserTabs } from "./address-bar.tsx";
import { placed, Screen } from "./screen.tsx";
import { TargetForm, type Tried } from "./target-form.tsx";
import { useAnswer } from "./use-answer.ts";

const LIVE = "Live";
const REMARKS = {
  none: "No target finds that element alone. Try the one around it.",
  positional: "This target goes by the element's position, so it is lost when the page changes.",
};
const CHECKS: { kind: CheckKind; label: string; title: string }[] = [
  { kind: "visible", label: "Visible", title: "Check that an element is visible" },
  { kind: "text", label: "Text", title: "Check the text of an element" },
  { kind: "value", label: "Value", title: "Check the value of a field" },
];

interface LivePanelProps {
  id: string;
  doing: "queued" | "running" | "paused" | "recording";
  /** The failed step, if its target can be replaced. */
  mendable?: Mendable;
  /** The target that the failed step probably means, which is marked in the page. */
  meant?: string;
  /** The pictures of a comparison that failed. The last one is shown first. */
  compared: { name: string; path: string }[];
  /** Buttons for the panel's head. */
  children?: ComponentChildren;
}

export function LivePanel({ id, doing, mendable, meant, compared, children }: LivePanelProps): VNode {
  const [live, isConnected] = [useValue(server.live), useIsConnected()];
  const isWaiting = isConnected && (doing === "paused" || doing === "recording");
  const isOperable = isWaiting && live !== undefined;
  useLayoutEffect(() => {
    if (!isConnected) return undefined;
    const film = (on: boolean): void => tell("film", { on });
    const filmIfSeen = (): void => film(!document.hidden);
    filmIfSeen();
    document.addEventListener("visibilitychange", filmIfSeen);
    return () => {
      document.removeEventListener("visibilitychange", filmIfSeen);
      film(false);
    };
  }, [isConnected]);
  useLayoutEffect(() => () => void (server.picture.value = undefined), []);

  const field = useRef<HTMLInputElement>(null);
  const [aim, setAim] = useState<"target" | CheckKind>();
  const [tried, setTried] = useState<Tried>({ text: "" });
  const [view, setView] = useState<string>();
  useLayoutEffect(() => {
    setTried({ text: meant ?? mendable?.target ?? "" });
    setAim(undefined);
    setView(undefined);
  }, [doing, mendable?.step]);
  const picture = compared.find(({ name }) => name === (view ?? compared.at(-1)?.name));
  const wanted = (doing === "paused" && isOperable && !live.dialog && tried.text.trim()) || undefined;
  const matches = useAnswer(wanted, (target, isNew) => connection.ask("match", { target, reveal: isNew }));
  useShortcuts({ t: () => field.current?.select(), Escape: aim && (() => setAim(undefined)) });

  async function take(at: Point): Promise<void> {
    refusal.value = undefined;
    setAim(undefined);
    if (aim && aim !== "target") return connection.ask("addCheck", { kind: aim, at });
    const picked = await connection.ask("pick", at);
    if (picked?.target) {
      setTried({ text: picked.target, remark: picked.positional ? REMARKS.positional : undefined });
      field.current?.focus();
    } else {
      setTried({ ...tried, remark: REMARKS.none });
      setAim("target");
    }
  }
  const toggle = (kind: typeof aim) => () => setAim(aim === kind ? undefined : kind);

  function content(): VNode {
    if (picture) {
      return (
        <div class="media" tabIndex={0} role="group" aria-label={picture.name}>
          <Picture path={picture.path} alt={picture.name} />
        </div>
      );
    }
    if (!live)
      return (
        <p class="empty media">
          {doing === "queued"
            ? "Waiting for its turn…"
            : doing === "running"
              ? "Opening the page…"
              : "This test has no page open. To open one, type its address above."}
        </p>
      );
    return (
      <Screen
        live={live}
        isOperable={isOperable}
        takesKeys={isOperable && doing === "recording"}
        picking={aim && isOperable ? { onPick: (at) => attempt(take(at)), onCancel: toggle(aim) } : undefined}
      >
        {!aim && matches.value?.boxes.map((box) => <div class="outline" style={placed(box)} />)}
      </Screen>
    );
  }
  return (
    <section class="panel stage" aria-label="Page">
      <div class="panel-head">
        {compared.length > 0 && (
          <Tabs label="View" tabs={[{ name: LIVE }, ...compared]} chosen={picture?.name ?? LIVE} onChoose={setView} />
        )}
        {picture ? <span class="grows" /> : <AddressBar live={live} isOperable={isWaiting} />}
        {live && !picture && <span class="count size">{`${live.viewport.width} × ${live.viewport.height}`}</span>}
        {children}
      </div>
      {live && !picture && live.tabs.length > 1 && <BrowserTabs live={live} isOperable={isOperable} />}
      {content()}
      {doing === "paused" && live && !picture && (
        <TargetForm
          id={id}
          field={field}
          mendable={mendable}
          meant={meant}
          tried={tried}
          matches={matches}
          isPicking={aim === "target"}
          onPicking={toggle("target")}
          onType={(text) => setTried({ text })}
        />
      )}
      {doing === "recording" && (
        <div class="tools" role="group" aria-label="Add a check">
          <span class="soft">Add a check</span>
          {CHECKS.map(({ kind, label, title }) => (
            <Action
              look="project"
              icon="aim"
              title={title}
              pressed={aim === kind}
              disabled={!isOperable}
              onClick={toggle(kind)}
            >
              {label}
            </Action>
          ))}
          <span class="soft" aria-live="polite">
            {aim && `Click the ${aim === "value" ? "field" : "element"} to check.`}
          </span>
        </div>
      )}
    </section>
  );
}
