import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { head } from "../../../../base/index.ts";
import type { Content } from "../../../../dsl/index.ts";
import { CopyButton } from "../parts/copy.tsx";
import { isJson, layOutJson } from "./lay-out.ts";

const LONGEST_AT_FIRST = 5000;

const bytes = (amount: number): string => `${amount.toLocaleString("en")} bytes`;

/** The body of a request or of its answer. `type` is its content type. */
export function Body({ content, type }: { content: Content; type: string }): VNode {
  const { data, base64, cut_from: whole } = content;
  const [showsAll, setShowsAll] = useState(false);
  const text = useMemo(() => (!base64 && isJson(data, whole !== undefined) ? layOutJson(data) : data), [content]);
  if (base64) {
    const picture = whole === undefined && /^image\/[\w.+-]+/.exec(type)?.[0];
    const size = whole ?? Math.floor((data.replace(/=+$/, "").length * 3) / 4);
    return picture ? (
      <img class="body" src={`data:${picture};base64,${data}`} alt="The picture that was sent" />
    ) : (
      <p class="soft">{bytes(size)} that are not text</p>
    );
  }
  return (
    <div class="body">
      <CopyButton text={data} what="the body" />
      <pre>{(showsAll ? text : head(text, LONGEST_AT_FIRST)) || <i>empty</i>}</pre>
      {!showsAll && text.length > LONGEST_AT_FIRST && (
        <button class="link" onClick={() => setShowsAll(true)}>
          Show the rest
        </button>
      )}
      {whole !== undefined && <p class="soft">This is only the start of {bytes(whole)}.</p>}
    </div>
  );
}
