// The staff's stock lists. Each shelf has its own, so tests that name their own shelf never meet.
import { field, html, json, only, page, price, redirect } from "../replies.js";

const shelves = new Map();
const forStaff = (route) => only(["editor", "admin"], route);
const shelfOf = ({ url }) => url.searchParams.get("shelf") ?? "front";
const queryOf = (call) => `?shelf=${encodeURIComponent(shelfOf(call))}`;

function itemsOf(call) {
  if (!shelves.has(shelfOf(call))) shelves.set(shelfOf(call), new Map());
  return shelves.get(shelfOf(call));
}

function put(call, { name, cents }) {
  itemsOf(call).set(name, { name, cents: Number(cents) });
  return itemsOf(call).get(name);
}

function row(call, { name, cents }) {
  const address = `/inventory/${encodeURIComponent(name)}${queryOf(call)}`;
  return html`<tr>
    <th scope="row">${name}</th>
    <td>${price(cents)}</td>
    <td><a href="${address}">Edit</a> <button class="quiet" data-name="${name}">Delete</button></td>
  </tr>`;
}

export const inventoryRoutes = {
  "GET /inventory": forStaff((call) => {
    const content = html`<h1>Inventory</h1>
      <div class="bar">
        <label>Import a CSV file <input type="file" accept=".csv" /></label>
        <a href="/inventory.csv${queryOf(call)}">Export</a>
      </div>
      <table class="card">
        <thead>
          <tr>
            <th>Name</th>
            <th>Price</th>
            <th>Actions</th>
          </tr>
        </thead>
        <tbody>
          ${[...itemsOf(call).values()].map((item) => row(call, item))}
        </tbody>
      </table>`;
    return page(call, "Inventory", content, { script: "inventory" });
  }),
  "GET /inventory/:id": forStaff((call) => {
    const item = itemsOf(call).get(call.id);
    if (!item) return undefined;
    const content = html`<form class="card narrow" method="post">
      <h1>${item.name}</h1>
      ${field("Price in euros", "euros", { value: (item.cents / 100).toFixed(2) })}
      <button>Save</button>
    </form>`;
    return page(call, item.name, content);
  }),
  "POST /inventory/:id": forStaff((call) => {
    put(call, { name: call.id, cents: Math.round(call.fields.euros * 100) });
    return redirect(`/inventory${queryOf(call)}`);
  }),
  "GET /inventory.csv": forStaff((call) => ({
    headers: { "content-type": "text/csv", "content-disposition": 'attachment; filename="inventory.csv"' },
    body: `name,cents\n${[...itemsOf(call).values()].map(({ name, cents }) => `${name},${cents}\n`).join("")}`,
  })),
  "POST /api/import": forStaff((call) => {
    const rows = call.body
      .trim()
      .split(/\r?\n/)
      .slice(1)
      .map((line) => line.split(","));
    return json(rows.map(([name, cents]) => put(call, { name, cents })));
  }),
  "GET /api/items": forStaff((call) => json([...itemsOf(call).values()])),
  "POST /api/items": forStaff((call) => json(put(call, call.fields), 201)),
  "DELETE /api/items/:id": forStaff((call) => json({ deleted: itemsOf(call).delete(call.id) })),
  "DELETE /api/items": forStaff((call) => json({ deleted: shelves.delete(shelfOf(call)) })),
};
