// The page shows at once, but its controls do nothing until the stock has arrived: late hydration.
import { addToBasket } from "./basket.js";

const cards = [...document.querySelectorAll(".teas li")];
const [search, kind, problem] = ["input", "select", "[role=alert]"].map((css) => document.querySelector(css));

async function loadStock() {
  const response = await fetch("/api/stock").catch(() => undefined);
  problem.hidden = response?.ok === true;
  if (!response?.ok) return;
  for (const sku of (await response.json()).soldOut) {
    Object.assign(document.querySelector(`[data-sku="${sku}"] button`), { disabled: true, textContent: "Sold out" });
  }
}

function filter() {
  for (const card of cards) {
    const named = card.querySelector("h2").textContent.toLowerCase().includes(search.value.toLowerCase());
    card.hidden = !named || !["All", card.dataset.kind].includes(kind.value);
  }
}

await loadStock();
search.addEventListener("input", filter);
kind.addEventListener("change", filter);
problem.querySelector("button").addEventListener("click", () => void loadStock());
for (const card of cards)
  card.querySelector("button").addEventListener("click", () => addToBasket(card.dataset.sku, 1));
