import { randomUUID } from "node:crypto";
import { bare, field, html, json, page, price } from "../replies.js";
import { TEAS } from "./catalog.js";

const orders = new Map();

export const checkoutRoutes = {
  "GET /checkout"(call) {
    // To a browser, localhost and 127.0.0.1 are different sites, as a shop and its payment provider are.
    const provider = `http://localhost:${call.url.port}/provider/card`;
    const content = html`<h1>Checkout</h1>
      <div class="columns">
        <form class="card">
          <h2>Delivery</h2>
          ${field("Name", "name")} ${field("Postcode", "postcode")}
          <label
            >Country
            <select name="country">
              <option>Germany</option>
              <option>Ireland</option>
              <option>Japan</option>
            </select></label
          >
          <label class="tick"><input type="checkbox" name="gift" /> Wrap as a gift</label>
          <h2>Payment</h2>
          <iframe title="Card payment" src="${provider}"></iframe>
        </form>
        <section class="card">
          <h2>Basket</h2>
          <ul aria-label="Basket"></ul>
          <p class="split">Total <b data-testid="total"></b></p>
        </section>
      </div>`;
    return page(call, "Checkout", content, { script: "checkout" });
  },
  "GET /provider/card"() {
    const content = html`<form class="provider">
      ${field("Card number", "card")}
      <button disabled>Pay</button>
      <p role="alert" hidden>Your card was declined.</p>
    </form>`;
    return bare("Card payment", content, { script: "provider" });
  },
  "POST /api/orders"({ fields }) {
    const cents = TEAS.reduce((sum, tea) => sum + tea.cents * (fields.basket[tea.sku] ?? 0), 0);
    const order = { ...fields, cents, id: randomUUID() };
    orders.set(order.id, order);
    return json(order, 201);
  },
  "GET /orders/:id"(call) {
    const order = orders.get(call.id);
    if (!order) return undefined;
    const content = html`<div class="card narrow">
      <h1>Thank you</h1>
      <p role="status">
        You paid ${price(order.cents)}. Your tea is on its way to ${order.postcode}, ${order.country}.
      </p>
      <a href="/invoices/${order.id}" target="_blank">Open the invoice</a>
    </div>`;
    return page(call, "Thank you", content);
  },
  "GET /invoices/:id"({ id }) {
    const order = orders.get(id);
    return (
      order &&
      bare(
        "Invoice",
        html`<main>
          <h1>Invoice</h1>
          <p>${order.name} paid ${price(order.cents)}.</p>
        </main>`,
      )
    );
  },
};
