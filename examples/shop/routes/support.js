// A live conversation between a customer and the staff.
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { field, html, json, only, page, redirect } from "../replies.js";
import { ROLES } from "./accounts.js";

const LONG_POLL_MS = 20_000;

const conversations = new Map();
const news = new EventEmitter().setMaxListeners(0);
const messagesOf = (id) => conversations.get(id) ?? [];

export const supportRoutes = {
  "GET /support": () => redirect(`/support/${randomUUID()}`),
  "GET /support/:id": only(ROLES, (call) => {
    const content = html`<div class="card narrow">
      <h1>Help</h1>
      <div role="log" aria-label="Conversation"></div>
      <form>${field("Message", "text")} <button>Send</button></form>
    </div>`;
    return page(call, "Help", content, { script: "support" });
  }),
  "GET /api/support/:id": only(ROLES, async ({ id, url }) => {
    const seen = Number(url.searchParams.get("seen"));
    if (messagesOf(id).length <= seen) {
      await once(news, `said ${id}`, { signal: AbortSignal.timeout(LONG_POLL_MS) }).catch(() => undefined);
    }
    return json(messagesOf(id).slice(seen));
  }),
  "POST /api/support/:id": only(ROLES, ({ id, user, fields }) => {
    conversations.set(id, [...messagesOf(id), { from: user.role, text: fields.text }]);
    news.emit(`said ${id}`);
    return json({}, 201);
  }),
};
