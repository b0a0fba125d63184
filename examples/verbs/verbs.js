const byId = (id) => document.getElementById(id);
const say = (text) => (byId("status").textContent = text);
const on = (id, event, listener) => byId(id).addEventListener(event, listener);

on("save", "click", () => say("Saved"));
on("delete", "click", () => confirm("Delete the note?") && say("Deleted"));
on("attachment", "change", ({ target }) => say(`Attached ${target.files[0]?.name}`));
on("done", "dragover", (event) => event.preventDefault());
on("done", "drop", () => say("Moved"));
on("stock", "click", async () => {
  try {
    const { tea } = await (await fetch("stock.json", { cache: "no-store" })).json();
    say(`${tea} in stock`);
  } catch {
    say("No connection");
  }
});

// The list grows as it is scrolled, so its later orders are not in the page at first.
const orders = byId("orders");
function addOrders() {
  for (let added = 0; added < 25 && orders.children.length < 100; added++) {
    orders.appendChild(document.createElement("li")).textContent = `Order ${orders.children.length}`;
  }
}
on("orders", "scroll", () => orders.scrollTop + 2 * orders.clientHeight > orders.scrollHeight && addOrders());
addOrders();

const HALF_AN_HOUR = 30 * 60 * 1000;
setTimeout(() => (byId("offer").textContent = "Offer expired"), HALF_AN_HOUR);

console.warn("prices are examples");
say("Ready");
