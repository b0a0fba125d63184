async function change(method, address, body) {
  await fetch(`${address}${location.search}`, { method, body });
  location.reload();
}

const chooser = document.querySelector("input[type=file]");
chooser.addEventListener("change", () => void change("POST", "/api/import", chooser.files[0]));

for (const button of document.querySelectorAll("button[data-name]")) {
  button.addEventListener("click", () => {
    const { name } = button.dataset;
    if (confirm(`Delete ${name}?`)) void change("DELETE", `/api/items/${encodeURIComponent(name)}`);
  });
}
