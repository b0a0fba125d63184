// The shop that playbooks/ tests. Start it with `node examples/shop/server.js`; it keeps everything in memory.
import { readdirSync, readFileSync } from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { html, json, page } from "./replies.js";
import { accountRoutes, userOf } from "./routes/accounts.js";
import { catalogRoutes } from "./routes/catalog.js";
import { checkoutRoutes } from "./routes/checkout.js";
import { inventoryRoutes } from "./routes/inventory.js";
import { labelRoutes } from "./routes/labels.js";
import { newsRoutes } from "./routes/news.js";
import { supportRoutes } from "./routes/support.js";
import { wholesaleRoutes } from "./routes/wholesale.js";

const PORT = Number(process.env.SHOP_PORT ?? 4280);
const TYPES = { ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

const routes = {
  ...accountRoutes,
  ...catalogRoutes,
  ...checkoutRoutes,
  ...inventoryRoutes,
  ...labelRoutes,
  ...newsRoutes,
  ...supportRoutes,
  ...wholesaleRoutes,
};
for (const name of readdirSync(new URL("public", import.meta.url))) {
  const body = readFileSync(new URL(`public/${name}`, import.meta.url));
  routes[`GET /public/${name}`] = () => ({ headers: { "content-type": TYPES[path.extname(name)] }, body });
}

/** A route's name may end in `/:id`, which stands for the last part of the path. */
async function answer(request) {
  const url = new URL(request.url, `http://127.0.0.1:${PORT}`);
  const { dir, base } = path.posix.parse(url.pathname);
  const route = routes[`${request.method} ${url.pathname}`] ?? routes[`${request.method} ${dir}/:id`];
  const body = await text(request);
  const isJson = request.headers["content-type"]?.includes("json");
  const fields = isJson ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
  const call = { url, id: decodeURIComponent(base), headers: request.headers, body, fields, user: userOf(request) };
  return (await route?.(call)) ?? page(call, "Not found", html`<h1>Not found</h1>`, { status: 404 });
}

async function serve(request, response) {
  const reply = await answer(request).catch((error) => json({ error: error.message }, 400));
  response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
}

http
  .createServer((request, response) => void serve(request, response))
  .listen(PORT, "127.0.0.1", () => console.log(`The shop is open at http://127.0.0.1:${PORT}`));
