// One account for each role, and sign-in by a mailed link for anyone else.
import { randomUUID } from "node:crypto";
import { field, html, json, only, page, redirect } from "../replies.js";

export const ROLES = ["customer", "editor", "admin"];
const PASSWORD = "oolong-at-noon";
const MAIL_DELAY_MS = 150;

const staff = ROLES.map((role) => ({ email: `${role}@shop.test`, role }));
const sessions = new Map();
const links = new Map();
const mailboxes = new Map();

export const userOf = (request) => sessions.get(/(?:^|; )visit=([\w-]+)/.exec(request.headers.cookie ?? "")?.[1]);

function startSession(user) {
  const id = randomUUID();
  sessions.set(id, user);
  return redirect("/account", { "set-cookie": `visit=${id}; Path=/; HttpOnly; SameSite=Lax` });
}

function signInPage(call, problem) {
  const content = html`<form class="card narrow" method="post">
    <h1>Sign in</h1>
    ${problem && html`<p role="alert">${problem}</p>`}
    ${field("Email", "email", { type: "email", value: call.fields.email })}
    ${field("Password", "password", { type: "password" })}
    <button>Sign in</button>
    <button class="quiet" formaction="/mail-link" formnovalidate>Mail me a link</button>
  </form>`;
  return page(call, "Sign in", content);
}

export const accountRoutes = {
  "GET /sign-in": (call) => signInPage(call),
  "POST /sign-in"(call) {
    const user = staff.find(({ email }) => email === call.fields.email);
    if (user && call.fields.password === PASSWORD) return startSession(user);
    return signInPage(call, "That email and password do not match.");
  },
  "POST /mail-link"(call) {
    const { email } = call.fields;
    const id = randomUUID();
    links.set(id, { email, role: "customer" });
    const mail = { subject: "Your sign-in link", link: `${call.url.origin}/links/${id}` };
    // Like real mail, it arrives a little after the page has said that it was sent.
    setTimeout(() => mailboxes.set(email, [mail, ...(mailboxes.get(email) ?? [])]), MAIL_DELAY_MS);
    return page(call, "Check your mail", html`<h1>Check your mail</h1>`);
  },
  "GET /api/mail/:id": ({ id }) => json({ count: mailboxes.get(id)?.length ?? 0, newest: mailboxes.get(id)?.[0] }),
  "GET /links/:id"(call) {
    const user = links.get(call.id);
    if (links.delete(call.id)) return startSession(user);
    return page(call, "Link used", html`<h1>This link has been used</h1>`, { status: 410 });
  },
  "GET /api/me": only(ROLES, ({ user }) => json(user)),
  "GET /account": only(ROLES, (call) => {
    const content = html`<h1>Your account</h1>
      <dl class="card">
        <dt>Email</dt>
        <dd data-testid="email">${call.user.email}</dd>
        <dt>Role</dt>
        <dd data-testid="role">${call.user.role}</dd>
      </dl>
      ${call.user.role === "customer" ? "" : html`<a href="/inventory">Inventory</a>`}`;
    return page(call, "Your account", content);
  }),
  "GET /team": only(["admin"], (call) => {
    const members = staff.map(({ email, role }) => html`<li>${email} is the ${role}</li>`);
    return page(
      call,
      "Team",
      html`<h1>Team</h1>
        <ul class="card">
          ${members}
        </ul>`,
    );
  }),
};
