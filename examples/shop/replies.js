class Markup extends String {}

function toMarkup(value) {
  if (Array.isArray(value)) return value.map(toMarkup).join("");
  if (value instanceof Markup) return value.toString();
  return String(value ?? "").replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template whose values are escaped, unless they are templates themselves. */
export const html = (parts, ...values) => new Markup(String.raw({ raw: parts }, ...values.map(toMarkup)));

export const json = (value, status = 200) => ({
  status,
  headers: { "content-type": "application/json" },
  body: JSON.stringify(value),
});

export const redirect = (location, headers) => ({ status: 303, headers: { location, ...headers } });

export const price = (cents) => `€${(cents / 100).toFixed(2)}`;

export const field = (label, name, { type = "text", value = "" } = {}) =>
  html`<label>${label} <input name="${name}" type="${type}" value="${value}" required /></label>`;

/** A whole document. One with a `script` is marked as hydrating until that script has run. */
export function bare(title, content, { status = 200, script } = {}) {
  const hydrate = html`<script type="module">
    await import("/public/${script}.js");
    delete document.documentElement.dataset.hydrating;
  </script>`;
  const body = html`<!doctype html>
    <html lang="en" ${script && "data-hydrating"}>
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · Kettle &amp; Leaf</title>
        <link rel="icon" href="/public/leaf.svg" />
        <link rel="stylesheet" href="/public/shop.css" />
        ${script && hydrate}
      </head>
      <body>
        ${content}
      </body>
    </html>`;
  return { status, headers: { "content-type": "text/html; charset=utf-8" }, body: body.toString() };
}

/** A document with the shop's header. */
export function page({ user }, title, content, options) {
  const framed = html`<header>
      <a class="brand" href="/"><img src="/public/leaf.svg" alt="" width="28" height="28" />Kettle &amp; Leaf</a>
      <nav aria-label="Shop">
        <a href="/checkout">Basket</a>
        <a href="/support">Help</a>
        ${user ? html`<a href="/account">Account</a>` : html`<a href="/sign-in">Sign in</a>`}
      </nav>
    </header>
    <main>${content}</main>`;
  return bare(title, framed, options);
}

/** Guards a route: a visitor is sent to sign in, and a user with another role is refused. */
export function only(roles, route) {
  return (call) => {
    if (roles.includes(call.user?.role)) return route(call);
    if (call.url.pathname.startsWith("/api/")) return json({ error: "not allowed" }, call.user ? 403 : 401);
    if (!call.user) return redirect("/sign-in");
    return page(call, "Not allowed", html`<h1>Not allowed</h1>`, { status: 403 });
  };
}
