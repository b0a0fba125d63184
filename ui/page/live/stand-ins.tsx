// A browser draws these outside the page, so they are in no picture of it.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type ErrorData, SnaprefError } from "../../../base/index.ts";
import { placeAfter } from "../../../reporters/html/page/index.ts";
import type { LiveState } from "../../../runner/index.ts";
import { Action } from "../shell/action.tsx";
import { Reason } from "../shell/notices.tsx";
import { connection, tell } from "../state/server.ts";

const DIALOG_TITLES = {
  alert: "The page says",
  confirm: "The page asks",
  prompt: "The page asks",
  beforeunload: "Leave this page?",
};

interface QuestionProps {
  title: string;
  accept: string;
  canCancel?: boolean;
  /** `text` is that of the field in `children`. */
  onAnswer: (accept: boolean, text: string | undefined) => Promise<void>;
  children: ComponentChildren;
}

function Question({ title, accept, canCancel = true, onAnswer, children }: QuestionProps): VNode {
  const form = useRef<HTMLFormElement>(null);
  const [error, setError] = useState<ErrorData>();
  const field = (): HTMLInputElement | null | undefined => form.current?.querySelector("input, textarea");
  useLayoutEffect(() => {
    (field() ?? form.current?.querySelector<HTMLElement>("[type=submit]"))?.focus();
    field()?.select();
  }, []);
  const answer = (isAccepted: boolean): void =>
    void onAnswer(isAccepted, field()?.value).catch((thrown: unknown) => setError(SnaprefError.from(thrown).toData()));
  return (
    <div class="veil" role="dialog" aria-label={title}>
      <form
        class="question form"
        ref={form}
        onKeyDown={(event) => event.key === "Escape" && answer(!canCancel)}
        onSubmit={(event) => {
          event.preventDefault();
          answer(true);
        }}
      >
        <h3>{title}</h3>
        {children}
        {error && (
          <div class="callout failed" role="alert">
            <Reason error={error} />
          </div>
        )}
        <div class="bar ends">
          {canCancel && <Action onClick={() => answer(false)}>Cancel</Action>}
          <Action look="primary">{accept}</Action>
        </div>
      </form>
    </div>
  );
}

interface OptionListProps {
  list: NonNullable<LiveState["list"]>;
  viewport: LiveState["viewport"];
  scale: number;
}

function OptionList({ list: { box, options }, viewport, scale }: OptionListProps): VNode {
  const list = useRef<HTMLDivElement>(null);
  const [at, setAt] = useState(
    Math.max(
      0,
      options.findIndex(({ selected }) => selected),
    ),
  );
  useLayoutEffect(() => list.current?.querySelectorAll<HTMLElement>("[role=option]")[at]?.focus(), [at]);
  function choose(index?: number): void {
    if (!options[index ?? -1]?.disabled) tell("chooseOption", { index });
  }
  function onKeyDown(event: KeyboardEvent): void {
    const { key } = event;
    const startsWithKey = ({ label }: { label: string }): boolean => label.toLowerCase().startsWith(key.toLowerCase());
    if (key === "Enter" || key === " ") choose(at);
    else if (key === "Escape" || key === "Tab") choose();
    else if (key.length === 1) {
      const next = options.findIndex((option, index) => index > at && startsWithKey(option));
      setAt([next, options.findIndex(startsWithKey)].find((index) => index >= 0) ?? at);
    } else return setAt(placeAfter(event, at, options.length) ?? at);
    event.preventDefault();
  }
  // The tab is centred in the screen.
  const fromCentre = (pixels: number): string => `calc(50% + ${pixels * scale}px)`;
  const [opensDown, opensRight] = [box.y < viewport.height * 0.6, box.x < viewport.width * 0.7];
  const [below, above] = [box.y + box.height - viewport.height / 2, viewport.height / 2 - box.y];
  const style = {
    [opensRight ? "left" : "right"]: fromCentre(
      opensRight ? box.x - viewport.width / 2 : viewport.width / 2 - box.x - box.width,
    ),
    [opensDown ? "top" : "bottom"]: fromCentre(opensDown ? below : above),
    maxHeight: fromCentre(-(opensDown ? below : above)),
    minWidth: `${box.width * scale}px`,
  };
  return (
    <div class="veil clear" onClick={(event) => event.target === event.currentTarget && choose()}>
      <div class="options" role="listbox" aria-label="Options" ref={list} style={style} onKeyDown={onKeyDown}>
        {options.map(({ label, selected, disabled }, index) => (
          <div
            role="option"
            aria-selected={selected}
            aria-disabled={disabled}
            tabIndex={index === at ? 0 : -1}
            onClick={() => choose(index)}
          >
            {label}
          </div>
        ))}
      </div>
    </div>
  );
}

interface StandInsProps {
  live: LiveState;
  scale: number;
  /** The last of them has closed, and the focus with it. */
  onDone: () => void;
}

export function StandIns({ live: { dialog, chooser, list, viewport }, scale, onDone }: StandInsProps): VNode | null {
  const isOpen = (dialog ?? chooser ?? list) !== undefined;
  const wasOpen = useRef(false);
  useLayoutEffect(() => {
    if (wasOpen.current && !isOpen) onDone();
    wasOpen.current = isOpen;
  }, [isOpen]);
  if (dialog) {
    const { type, message, defaultPrompt } = dialog;
    return (
      <Question
        key={JSON.stringify(dialog)}
        title={DIALOG_TITLES[type]}
        accept={type === "beforeunload" ? "Leave" : "OK"}
        canCancel={type !== "alert"}
        onAnswer={(accept, text) => connection.ask("answerDialog", { accept, text })}
      >
        <p class="said">{message}</p>
        {type === "prompt" && <input aria-label="Answer" autocomplete="off" defaultValue={defaultPrompt} />}
      </Question>
    );
  }
  if (chooser) {
    const pathsIn = (text = ""): string[] =>
      text
        .split("\n")
        .map((line) => line.trim())
        .filter(Boolean);
    return (
      <Question
        key="chooser"
        title={chooser.multiple ? "The page asks for files" : "The page asks for a file"}
        accept="Choose"
        onAnswer={(accept, text) => connection.ask("chooseFiles", { paths: accept ? pathsIn(text) : [] })}
      >
        <label>
          {chooser.multiple ? "Paths from the project's folder, one on each line" : "Path from the project's folder"}
          {chooser.multiple ? <textarea required rows={3} spellcheck={false} /> : <input required spellcheck={false} />}
        </label>
      </Question>
    );
  }
  return list ? <OptionList list={list} viewport={viewport} scale={scale} /> : null;
}
