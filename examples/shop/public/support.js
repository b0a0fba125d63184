const address = `/api${location.pathname}`;
const log = document.querySelector("[role=log]");
const form = document.querySelector("form");

async function listen() {
  const response = await fetch(`${address}?seen=${log.children.length}`).catch(() => undefined);
  if (!response?.ok) return;
  for (const { from, text } of await response.json()) {
    log.append(Object.assign(document.createElement("p"), { className: from, textContent: `${from}: ${text}` }));
  }
  void listen();
}
void listen();

form.addEventListener("submit", (event) => {
  event.preventDefault();
  void fetch(address, { method: "POST", body: new URLSearchParams(new FormData(form)) });
  form.reset();
});
