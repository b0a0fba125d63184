// Stands in for a payment provider's frame. It accepts one card number and declines all others.
const ACCEPTED = "4242 4242 4242 4242";
const form = document.querySelector("form");

form.card.addEventListener("input", () => {
  form.card.value = form.card.value.replace(/\D/g, "").replace(/(\d{4})(?=\d)/g, "$1 ");
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  form.querySelector("[role=alert]").hidden = form.card.value === ACCEPTED;
  if (form.card.value === ACCEPTED) parent.postMessage("paid", `http://127.0.0.1:${location.port}`);
});
form.querySelector("button").disabled = false;
