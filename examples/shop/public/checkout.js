import { emptyBasket, readBasket } from "./basket.js";

const form = document.querySelector("form");
const frame = document.querySelector("iframe");
const basket = readBasket();

async function placeOrder() {
  if (!form.reportValidity()) return;
  const body = JSON.stringify({ ...Object.fromEntries(new FormData(form)), gift: form.gift.checked, basket });
  const response = await fetch("/api/orders", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body,
  });
  emptyBasket();
  location.assign(`/orders/${(await response.json()).id}`);
}
addEventListener("message", (event) => {
  if (event.source === frame.contentWindow && event.data === "paid") void placeOrder();
});

const teas = (await (await fetch("/api/teas")).json()).filter((tea) => basket[tea.sku]);
for (const tea of teas) {
  document.querySelector("ul").appendChild(document.createElement("li")).textContent =
    `${basket[tea.sku]} × ${tea.name}`;
}
const cents = teas.reduce((sum, tea) => sum + tea.cents * basket[tea.sku], 0);
document.querySelector("[data-testid=total]").textContent = `€${(cents / 100).toFixed(2)}`;
