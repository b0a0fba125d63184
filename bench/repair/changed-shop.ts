// The example shop behind a proxy that changes one element of it.
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { Subject } from "./subjects.ts";

export type Edit = "rename" | "wrap" | "move" | "restyle" | "remove" | "swap" | "break";

export interface Change {
  subject: Subject;
  edits: Edit[];
  name: string;
}

export interface ChangedShop {
  origin: string;
  isChanged: boolean;
  /** How often the changed element has had input. */
  touches: number;
}

/**
 * Runs in the page, after the shop's own scripts. A swapped element keeps the old one's listeners, so a test would pass
 * with it. It loses only what a real replacement would not share: its id, its field's name, and where it leads.
 */
const CHANGE = `({ subject, edits, name }) => {
  if (!location.pathname.startsWith(subject.page)) return;
  const [outer, inner] = subject.css.split(" >> ");
  const found = inner ? document.querySelector(outer).shadowRoot.querySelectorAll(inner) : document.querySelectorAll(outer);
  for (const element of found) {
    const label = element.closest("label");
    const whole = label ?? element;
    const rename = () => {
      if (element.dataset.testid) element.dataset.testid = name;
      else if (element.ariaLabel) element.ariaLabel = name;
      else whole.firstChild.data = name + " ";
    };
    const wrap = () => {
      const wrapper = document.createElement("span");
      whole.replaceWith(wrapper);
      wrapper.append(whole);
    };
    const slug = name.toLowerCase().replace(/\\W+/g, "-");
    const does = {
      rename,
      wrap,
      move: () => (document.querySelector(subject.moveTo).append(whole), wrap()),
      restyle: () => (element.className = "px-4 rounded shadow"),
      remove: () => whole.remove(),
      swap() {
        rename();
        for (const key of ["id", "name"]) if (element.hasAttribute(key)) element.setAttribute(key, slug);
        for (const key of ["href", "formaction"])
          if (element.hasAttribute(key)) element.setAttribute(key, element.getAttribute(key) + "#" + slug);
        if (element.dataset.testid) element.previousSibling.textContent = slug;
      },
      break() {
        if (element.dataset.testid) element.textContent = "none";
        else if (label) element.disabled = true;
        else addEventListener("click", (event) => {
          if (event.composedPath().includes(element)) event.preventDefault(), event.stopPropagation();
        }, true);
      },
    };
    for (const edit of edits) does[edit]();
    for (const type of ["pointerdown", "input"]) element.addEventListener(type, () => {
      const call = new XMLHttpRequest();
      call.open("POST", "/touched", false);
      call.send();
    });
  }
}`;

function withChange(page: string, change: Change): string {
  const [script, hydrated] = [`(${CHANGE})(${JSON.stringify(change)});`, "delete document.documentElement"];
  return page.includes(hydrated)
    ? page.replace(hydrated, () => script + hydrated)
    : `${page}<script>${script}</script>`;
}

export async function changedShop(shopPort: number, change: Change): Promise<ChangedShop> {
  const shop = { origin: "", isChanged: false, touches: 0 };
  async function relay(answer: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const text = (await buffer(answer)).toString().replaceAll(`:${shopPort}`, `:${new URL(shop.origin).port}`);
    const isPage = shop.isChanged && answer.headers["content-type"]?.includes("html");
    const { "content-length": _length, ...headers } = answer.headers;
    response.writeHead(answer.statusCode ?? 500, headers).end(isPage ? withChange(text, change) : text);
  }
  const server = http.createServer((request, response) => {
    const { url: path, method, headers } = request;
    if (path === "/touched") {
      shop.touches++;
      response.end();
      return;
    }
    const onward = http.request({ host: "127.0.0.1", port: shopPort, path, method, headers, agent: false });
    onward.on("response", (answer) => void relay(answer, response).catch(() => response.destroy()));
    request.pipe(onward.on("error", () => response.destroy()));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  shop.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return shop;
}
