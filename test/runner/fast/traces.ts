// A site whose pages leave every kind of trace that a browser keeps, and look for those of earlier tests.
import { type Route, serve } from "../../support/site.ts";

const THIRD_PARTY = "SameSite=None; Secure; Path=/; Max-Age=999";

/** Page code: what leaves the trace, and what is true if one is there. All of these can be wiped. */
export const WIPED = {
  cookie: [`document.cookie = "a=1; ${THIRD_PARTY}"`, `/a=1/.test(document.cookie)`],
  partitionedCookie: [`document.cookie = "p=1; ${THIRD_PARTY}; Partitioned"`, `/p=1/.test(document.cookie)`],
  cookieStore: [`cookieStore.set({ name: "s", value: "1", sameSite: "none" })`, `cookieStore.get("s")`],
  redirectCookie: [`fetch("/redirect")`, `/r=1/.test((await ask("/headers")).cookie)`],
  beaconCookie: [`fetch("/cookie?k", { keepalive: true })`, `/k=1/.test((await ask("/headers")).cookie)`],
  local: [`localStorage.a = 1`, `localStorage.a`],
  busyLocal: [`localStorage.b = 1, setInterval(() => (localStorage.b = Math.random()))`, `localStorage.b`],
  leaving: [
    `localStorage.c = 1, (onpagehide = document.onvisibilitychange = () => ((localStorage.c = 2), navigator.sendBeacon("/cookie?c")))`,
    `localStorage.c || /c=1/.test((await ask("/headers")).cookie)`,
  ],
  session: [`sessionStorage.a = 1`, `sessionStorage.a`],
  database: [`new Promise((done) => (indexedDB.open("a").onsuccess = done))`, `hasDatabase("a")`],
  cache: [`caches.open("a")`, `caches.has("a")`],
  file: [
    `(await navigator.storage.getDirectory()).getFileHandle("a", { create: true })`,
    `!(await (await navigator.storage.getDirectory()).keys().next()).done`,
  ],
  busyStores: [
    `await writeAll(), void (async () => { for (;;) await writeAll() })()`,
    `(await hasDatabase("busy")) || caches.has("busy")`,
  ],
  bucket: [
    `(await navigator.storageBuckets.open("a")).caches.open("a")`,
    `(await navigator.storageBuckets.keys()).length`,
  ],
  // Shared, since one test may ask for it twice.
  lock: [
    `new Promise((done) => navigator.locks.request("a", { mode: "shared" }, () => new Promise(done)))`,
    `(await navigator.locks.query()).held.length`,
  ],
  sharedWorker: [
    `new Promise((done) => (new SharedWorker("/busy.js?shared", { extendedLifetime: true }).port.onmessage = done))`,
    `hasDatabase("shared")`,
  ],
  serviceWorker: [
    `await navigator.serviceWorker.register("/busy.js?service"), navigator.serviceWorker.ready`,
    `(await navigator.serviceWorker.getRegistrations()).length || hasDatabase("service")`,
  ],
  answer: [`ask("/kept?answer&store")`, `isCached("/kept?answer&store")`],
  permanentRedirect: [`ask("/moved")`, `isCached("/moved")`],
  script: [
    `cacheable(() => add("script", { src: "/once.js" }))`,
    `(window.once = false), await add("script", { src: "/once.js" }), window.once`,
  ],
  preflight: [
    `cacheable(() => fetch(ELSEWHERE + "/preflight", { method: "PUT" }))`,
    `fetch(ELSEWHERE + "/preflight", { method: "PUT" }).then(() => true, () => false)`,
  ],
} as const;

/** After these, the context must not be kept. */
export const NOT_WIPED = {
  password: [
    `const call = new XMLHttpRequest(); call.open("GET", "/basic", false, "ada", "pw"); call.send()`,
    `(await ask("/headers")).authorization`,
  ],
  clientHints: [`fetch("/hints")`, `(await ask("/headers"))["sec-ch-ua-arch"]`],
  lateAnswer: [
    `void fetch("/late", { keepalive: true })`,
    `await ask("/release"), /l=1/.test((await ask("/headers")).cookie)`,
  ],
  lateRedirected: [
    `void fetch(new Request("/to-late#here", { keepalive: true }))`,
    `await ask("/release"), /l=1/.test((await ask("/headers")).cookie)`,
  ],
  worker: [`new Promise((done) => (new Worker("/busy.js?worker").onmessage = done))`, `hasDatabase("worker")`],
  deferred: [`fetchLater("/cookie?d")`, `/d=1/.test((await ask("/headers")).cookie)`],
} as const;

export type Kind = keyof typeof WIPED | keyof typeof NOT_WIPED;

/** Each way to show a page, as the steps from the top page: each frame or popup is on the other site than the one before. */
export const PLACES = ["", "frame", "frame,frame", "popup", "popup,frame"] as const;

const functions = (index: 0 | 1) =>
  Object.entries({ ...WIPED, ...NOT_WIPED }).map(([kind, code]) =>
    code[index].startsWith("const")
      ? `${kind}: async () => { ${code[index]} }`
      : `${kind}: async () => (${code[index]})`,
  );

/** `visit(place, { leave, look, removes })` goes there and does that, and gives the kinds that it has found. */
const PAGE = `<body><script>
const ELSEWHERE = location.origin.replace(location.hostname, location.hostname === "localhost" ? "127.0.0.1" : "localhost");
const ask = async (path) => (await fetch(path)).json();
const cacheable = (load) => ask("/arm?on").then(load).then(() => ask("/arm"));
const writeAll = () => Promise.all([caches.open("busy"), new Promise((done) => (indexedDB.open("busy").onsuccess = done))]);
const isCached = (path) => fetch(path, { cache: "only-if-cached", mode: "same-origin" }).then(() => true, () => false);
const hasDatabase = async (name) => (await indexedDB.databases()).some((each) => each.name === name);
const add = (tag, attributes) => new Promise((onload) => document.body.append(Object.assign(document.createElement(tag), attributes, { onload })));
const leave = { ${functions(0).join(",\n")} };
const look = { ${functions(1).join(",\n")} };
async function visit(place, order) {
  const [way, ...rest] = place.split(",");
  if (!way) {
    for (const kind of order.leave ?? []) await leave[kind]();
    const found = await Promise.all((order.look ?? []).map(async (kind) => ((await look[kind]()) ? [kind] : [])));
    return found.flat();
  }
  const id = Math.random();
  const src = ELSEWHERE + "/#" + encodeURIComponent(JSON.stringify([id, rest.join(), order]));
  const frame = Object.assign(document.createElement("iframe"), { src });
  const popup = way === "popup" ? open(src) : void document.body.append(frame);
  const answer = await new Promise((done) => addEventListener("message", ({ data }) => data.id === id && done(data)));
  if (order.removes) popup ? popup.close() : frame.remove();
  if (answer.error) throw new Error(answer.error);
  return answer.found;
}
if (location.hash) {
  const [id, ...task] = JSON.parse(decodeURIComponent(location.hash.slice(1)));
  const tell = (answer) => (parent === self ? opener : parent).postMessage({ id, ...answer }, "*");
  visit(...task).then((found) => tell({ found }), (error) => tell({ error: String(error) }));
}
</script>`;

/** Any kind of worker, which writes to a database for as long as it lives. */
const BUSY_WORKER = `const write = () => new Promise((done) => (indexedDB.open(location.search.slice(1)).onsuccess = done));
setInterval(write, 5);
const first = write();
self.onconnect = ({ ports }) => first.then(() => ports[0].postMessage(0));
first.then(() => self.postMessage?.(0));`;

export function serveTraces() {
  const held: (() => void)[] = [];
  /** While it is set, the script and the preflight get another answer, which may be cached. */
  let isArmed = false;
  const cookie = (name: string) => ({ "set-cookie": `${name}=1; ${THIRD_PARTY}; HttpOnly` });
  const CACHED = { "cache-control": "max-age=999" };
  const routes: Record<string, Route> = {
    "/": PAGE,
    "/headers": ({ json, request }) => json(request.headers, 200, { "cache-control": "no-store" }),
    "/cookie": ({ json, url }) => json({}, 200, cookie(url.search.slice(1))),
    "/redirect": ({ json }) => json({}, 302, { location: "/headers", ...cookie("r") }),
    "/kept": ({ json }) => json({}, 200, CACHED),
    "/moved": ({ json }) => json({}, 301, { location: "/kept" }),
    "/arm": ({ json, url }) => json((isArmed = url.search === "?on")),
    "/busy.js": ({ response }) => response.writeHead(200, { "content-type": "text/javascript" }).end(BUSY_WORKER),
    "/once.js"({ response }) {
      response.writeHead(200, isArmed ? CACHED : { "cache-control": "no-store" }).end(`window.once = ${isArmed}`);
    },
    "/preflight"({ json, request }) {
      const allowed = { "access-control-allow-methods": "PUT", "access-control-max-age": "999" };
      const isAllowed = request.method === "OPTIONS" && isArmed;
      json({}, 200, { "access-control-allow-origin": "*", ...(isAllowed && allowed) });
    },
    "/basic": ({ json, request }) =>
      json({}, request.headers.authorization ? 200 : 401, { "www-authenticate": "Basic realm=a" }),
    "/hints": ({ json }) => json({}, 200, { "accept-ch": "sec-ch-ua-arch" }),
    "/late": ({ json }) => held.push(() => json({}, 200, cookie("l"))),
    "/to-late": ({ json }) => json({}, 302, { location: "/late" }),
    "/release"({ json }) {
      for (const answer of held.splice(0)) answer();
      json({});
    },
  };
  return serve(routes);
}
