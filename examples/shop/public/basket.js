// The basket lives in the browser, so tests that share an account do not share one.
export const readBasket = () => JSON.parse(localStorage.getItem("basket") ?? "{}");

export const emptyBasket = () => localStorage.removeItem("basket");

export function addToBasket(sku, quantity) {
  const basket = readBasket();
  basket[sku] = (basket[sku] ?? 0) + quantity;
  localStorage.setItem("basket", JSON.stringify(basket));
  const tins = Object.values(basket).reduce((sum, amount) => sum + amount);
  document.querySelector("[role=status]").textContent = `${tins} in your basket`;
}
