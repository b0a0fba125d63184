import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type ErrorData, SnaprefError } from "../../../base/index.ts";
import type { Suite } from "../../protocol.ts";
import { connection } from "../state/server.ts";
import { Action } from "./action.tsx";
import { Modal } from "./modal.tsx";
import { Reason } from "./notices.tsx";

function fileFor(name: string, folder: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  return words ? [folder, `${words.join("-")}.yaml`].filter(Boolean).join("/") : "";
}

interface NewPlaybookProps {
  suite: Suite;
  onMade: (id: string) => void;
  onClose: () => void;
}

export function NewPlaybook({ suite: { folder, logins, baseUrl }, onMade, onClose }: NewPlaybookProps): VNode {
  const [name, setName] = useState("");
  const [typedFile, setFile] = useState<string>();
  const [url, setUrl] = useState(baseUrl ? "/" : "");
  const [login, setLogin] = useState("");
  const [isAsking, setAsking] = useState(false);
  const [error, setError] = useState<ErrorData>();
  const file = typedFile ?? fileFor(name, folder);
  async function start(): Promise<void> {
    setAsking(true);
    try {
      const request = { name: name.trim(), file: file.trim(), url: url.trim(), login: login || undefined };
      onMade((await connection.ask("recordNew", request)).id);
    } catch (thrown) {
      setError(SnaprefError.from(thrown).toData());
      setAsking(false);
    }
  }
  const field = (value: string, set: (text: string) => void, placeholder: string, autofocus = false): VNode => (
    <input
      required
      autofocus={autofocus}
      autocomplete="off"
      spellcheck={false}
      placeholder={placeholder}
      value={value}
      onInput={(event) => set(event.currentTarget.value)}
    />
  );
  return (
    <Modal title="New playbook" onClose={onClose}>
      <form
        class="form"
        onSubmit={(event) => {
          event.preventDefault();
          void start();
        }}
      >
        <p class="soft">The page opens here, and what you do in it is written down as steps.</p>
        <label>Name {field(name, setName, "Pay by card", true)}</label>
        <label>File {field(file, setFile, fileFor("Pay by card", folder))}</label>
        <div>
          <label>Start address {field(url, setUrl, "http://localhost:3000/")}</label>
          {baseUrl && <p class="count">A path starts from {baseUrl}</p>}
        </div>
        {logins.length > 0 && (
          <label>
            Login
            <select value={login} onChange={(event) => setLogin(event.currentTarget.value)}>
              <option value="">None</option>
              {logins.map((known) => (
                <option value={known}>{known}</option>
              ))}
            </select>
          </label>
        )}
        {error && (
          <div class="callout failed" role="alert">
            <Reason error={error} />
          </div>
        )}
        <div class="bar ends">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <Action look="primary" icon="record" disabled={isAsking}>
            Start recording
          </Action>
        </div>
      </form>
    </Modal>
  );
}
