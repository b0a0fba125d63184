import { setTimeout as sleep } from "node:timers/promises";
import { html, json, page, price } from "../replies.js";

const STOCK_DELAY_MS = 100;

export const TEAS = [
  { sku: "sencha", name: "Sencha", kind: "Green", cents: 950, color: "#6f9e55", note: "Grassy and bright" },
  { sku: "assam", name: "Assam", kind: "Black", cents: 720, color: "#a8502f", note: "Malty, takes milk well" },
  { sku: "jasmine", name: "Jasmine Pearls", kind: "Green", cents: 1480, color: "#3f8f86", note: "Scented five times" },
  { sku: "earl-grey", name: "Earl Grey", kind: "Black", cents: 680, color: "#4d5f94", note: "Sharp with bergamot" },
  { sku: "chamomile", name: "Chamomile", kind: "Herbal", cents: 540, color: "#d9a531", note: "Whole flowers" },
  { sku: "rooibos", name: "Rooibos", kind: "Herbal", cents: 610, color: "#b5434f", note: "Sweet, with no caffeine" },
];

// Only whole pixels and no text, so that its baseline picture holds on every machine.
const tin = ({ name, color }) =>
  html`<svg role="img" aria-label="A tin of ${name}" width="240" height="180" shape-rendering="crispEdges">
    <path d="M0 0h240v180H0z" fill="#f3ecdf" />
    <path d="M0 148h240v32H0z" fill="#e6dcc8" />
    <path d="M80 48h80v108H80z" fill="${color}" />
    <path d="M76 32h88v18H76z" fill="#33302b" />
    <path d="M94 78h52v48H94z" fill="#fffaf0" />
    <path d="M104 92h32v6h-32zM110 106h20v4h-20z" fill="${color}" />
  </svg>`;

const card = (tea) =>
  html`<li class="card" data-sku="${tea.sku}" data-kind="${tea.kind}">
    ${tin(tea)}
    <h2><a href="/teas/${tea.sku}">${tea.name}</a></h2>
    <p class="soft">${tea.note}</p>
    <p class="split"><b data-testid="price">${price(tea.cents)}</b> <button>Add to basket</button></p>
  </li>`;

export const catalogRoutes = {
  "GET /"(call) {
    const content = html`<h1>Loose-leaf tea</h1>
      <div class="bar">
        <label>Search <input type="search" /></label>
        <label
          >Kind
          <select>
            ${["All", "Black", "Green", "Herbal"].map((kind) => html`<option>${kind}</option>`)}
          </select></label
        >
        <p role="status"></p>
      </div>
      <p role="alert" hidden>We cannot check the stock just now. <button class="quiet">Try again</button></p>
      <ul class="teas" aria-label="Teas">
        ${TEAS.map(card)}
      </ul>`;
    return page(call, "Loose-leaf tea", content, { script: "catalog" });
  },
  "GET /api/stock": () => sleep(STOCK_DELAY_MS, json({ soldOut: ["rooibos"] })),
  "GET /teas/:id"(call) {
    const tea = TEAS.find(({ sku }) => sku === call.id);
    if (!tea) return undefined;
    const content = html`<article class="card tea" data-sku="${tea.sku}">
      ${tin(tea)}
      <div>
        <h1>${tea.name}</h1>
        <p class="soft">${tea.note}. ${price(tea.cents)} for 100 g.</p>
        <p class="bar"><quantity-picker></quantity-picker> <button id="add">Add to basket</button></p>
        <p role="status"></p>
        <p data-testid="dispatch" class="soft"></p>
      </div>
    </article>`;
    return page(call, tea.name, content, { script: "tea" });
  },
  "GET /api/teas": () => json(TEAS),
};
