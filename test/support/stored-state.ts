// Two pages: one stores something in every place that a login keeps, and the other shows what it finds there.
import type { Route } from "./site.ts";

const store = `<body><script>
  localStorage.plan = "pro";
  sessionStorage.tab = "first";
  const opening = indexedDB.open("shop", 3);
  opening.onupgradeneeded = () => {
    const users = opening.result.createObjectStore("users", { keyPath: "id" });
    users.createIndex("by-name", "name");
    users.put({ id: 7, name: "ada", since: new Date(0), key: Uint8Array.of(1, 2), roles: new Set(["admin"]) });
    opening.result.createObjectStore("notes").put("hello", ["a", 1]);
  };
  opening.onsuccess = () => document.body.append("Stored");
</script>`;

const show = (cookie = "") => `<body><script type=module>
  const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const found = [${JSON.stringify(cookie)}, localStorage.plan, sessionStorage.tab];
  if ((await indexedDB.databases()).length > 0) {
    const database = await result(indexedDB.open("shop"));
    const store = (name) => database.transaction(name).objectStore(name);
    const user = await result(store("users").index("by-name").get("ada"));
    found.push(database.version, user.id, user.since.getTime(), user.key.join("+"), user.roles.has("admin"));
    found.push(await result(store("notes").get(["a", 1])));
  }
  saw(found.join(" ").trim());
  document.body.append("Shown");
</script>`;

export const STORED_STATE_ROUTES: Record<string, Route> = {
  "/store": ({ html }) => html(store, 200, { "set-cookie": "user=ada; HttpOnly" }),
  "/show": ({ html, request }) => html(show(request.headers.cookie)),
};

/** What `/show` reports with `saw` when all that `/store` stored is there. */
export const ALL_STORED = "user=ada pro first 3 7 0 1+2 true hello";
