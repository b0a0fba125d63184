// The pages that every benchmark runs against.
import http from "node:http";
import type { AddressInfo } from "node:net";

/** Like most applications, it draws a moment after its data arrives, and after each change. */
const TASKS = `<!doctype html><title>Tasks</title><h1>Tasks</h1>
<form><label>New task <input name=task></label></form><ul></ul><p role=status></p>
<nav><a href=#all>All</a> <a href=#open>Open</a> <a href=#done>Done</a></nav><button>Clear done</button>
<script type=module>
let tasks = await (await fetch("/tasks.json")).json();
const draw = () => queueMicrotask(() => {
  const shown = tasks.filter(({ done }) => location.hash !== (done ? "#open" : "#done"));
  document.querySelector("ul").replaceChildren(...shown.map((task) => {
    const item = document.createElement("li");
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: task.done });
    box.onchange = () => { task.done = box.checked; draw(); };
    item.append(box, task.name);
    return item;
  }));
  document.querySelector("p").textContent = tasks.filter(({ done }) => !done).length + " open";
});
document.forms[0].onsubmit = (event) => { event.preventDefault(); tasks.push({ name: event.target.task.value, done: false }); event.target.reset(); draw(); };
document.querySelector("button").onclick = () => { tasks = tasks.filter(({ done }) => !done); draw(); };
onhashchange = draw;
draw();
</script>`;

/** Two controls to a row. */
function table(controls: number): string {
  const row = (n: number): string =>
    `<tr><td><a href=/orders/${n}>Order ${n}</a><td>${n * 7} EUR<td><button onclick="document.title='paid ${n}'">Pay</button>`;
  return `<!doctype html><title>Orders</title><table>${Array.from({ length: controls / 2 }, (_, n) => row(n)).join("")}</table>`;
}

/** Serves the task list at `/`, and a table of N controls at `/table/N`. Returns its origin. */
export function startSite(): Promise<string> {
  return listen(({ url = "" }, response) => {
    const controls = /^\/table\/(\d+)/.exec(url)?.[1];
    if (url === "/tasks.json") response.end("[]");
    else response.writeHead(200, { "content-type": "text/html" }).end(controls ? table(Number(controls)) : TASKS);
  });
}

/** Serves each text at its path, after `delayMs`. Returns the origin. */
export function serveFiles(files: Record<string, string>, delayMs = 0): Promise<string> {
  return listen(({ url = "" }, response) => {
    const headers = { "content-type": url.endsWith(".js") ? "text/javascript" : "text/html" };
    setTimeout(() => response.writeHead(url in files ? 200 : 404, headers).end(files[url]), delayMs);
  });
}

async function listen(answer: http.RequestListener): Promise<string> {
  const server = http.createServer(answer);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
