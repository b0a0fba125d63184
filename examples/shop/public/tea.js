import { addToBasket } from "./basket.js";

const LAST_POST_UTC_HOUR = 15;

/** A web component, with its controls in a shadow root. */
class QuantityPicker extends HTMLElement {
  connectedCallback() {
    const root = this.attachShadow({ mode: "open" });
    root.innerHTML = `<style>
        :host { display: inline-flex; border: 1px solid #857c6b; border-radius: 8px; overflow: hidden }
        * { width: 40px; height: 40px; padding: 0; border: 0; background: none; font: inherit; text-align: center }
        input::-webkit-inner-spin-button { display: none }
      </style>
      <button aria-label="Fewer">−</button>
      <input aria-label="Quantity" type="number" min="1" value="1">
      <button aria-label="More">+</button>`;
    const [, fewer, input, more] = root.children;
    fewer.addEventListener("click", () => input.stepDown());
    more.addEventListener("click", () => input.stepUp());
  }

  get value() {
    return this.shadowRoot.querySelector("input").valueAsNumber || 1;
  }
}
customElements.define("quantity-picker", QuantityPicker);

function showDispatch() {
  const next = new Date();
  if (next.getUTCHours() >= LAST_POST_UTC_HOUR) next.setUTCDate(next.getUTCDate() + 1);
  next.setUTCHours(LAST_POST_UTC_HOUR, 0, 0, 0);
  const when = next.toLocaleString(navigator.language, { dateStyle: "long", timeStyle: "short" });
  const words = navigator.language.startsWith("de") ? "Nächster Versand" : "Next dispatch";
  document.querySelector("[data-testid=dispatch]").textContent = `${words}: ${when}`;
}
showDispatch();
setInterval(showDispatch, 60_000);

document.querySelector("#add").addEventListener("click", () => {
  addToBasket(document.querySelector("article").dataset.sku, document.querySelector("quantity-picker").value);
});
