// Follows `fetch` and XMLHttpRequest.
import { begin, end, follow, workOf } from "./ledger.ts";
import { apply, get, listen, real, watch } from "./natives.ts";

const parseUrl = URL.parse.bind(URL);
const [clone, readAll] = [get(Response.prototype, "clone"), get(Response.prototype, "arrayBuffer")];

function requestName(method: unknown, url: unknown): string {
  const written = typeof url === "string" || url instanceof real.URL ? String(url) : "";
  const absolute = parseUrl(written, document.baseURI)?.href ?? written;
  return `${typeof method === "string" ? method.toUpperCase() : "GET"} ${absolute.split("#", 1)[0]}`;
}

/**
 * Chrome receives a `no-store` answer only as the page reads it, and many pages look no further than its status. Reading
 * a copy lets a report show an error, and a step check the answer to a change.
 */
function drainIfWanted(response: Response, name: string): void {
  const { status, headers } = response;
  const isChange = !name.startsWith("GET ") && /[/+]json\b/.test(headers.get("content-type") ?? "");
  if ((status >= 400 || isChange) && headers.get("cache-control")?.includes("no-store"))
    (apply(readAll, apply(clone, response, []), []) as Promise<unknown>).catch(() => {});
}

export function watchRequests(): void {
  watch(window, "fetch", (call, args) => {
    const [input, init] = args as [unknown, RequestInit | null | undefined];
    const { method, url } = input instanceof real.Request ? input : { method: undefined, url: input };
    const answer = call(args);
    const name = requestName(init?.method ?? method, url);
    return follow(begin("request", name), answer, (response) => drainIfWanted(response, name));
  });
  // Reading a body whole is the rest of its request. Reading it as a stream is not.
  for (const reader of ["json", "text", "blob", "arrayBuffer", "bytes", "formData"]) {
    watch(Response.prototype, reader, (call, args, response) => {
      const [body, fetched] = [call(args), workOf.get(response)];
      return fetched ? follow(begin("request", fetched.name, 0, fetched), body) : body;
    });
  }
  watch(Response.prototype, "clone", (call, args, response) => {
    const [copy, fetched] = [call(args) as Response, workOf.get(response)];
    if (fetched) workOf.set(copy, fetched);
    return copy;
  });
  const names = new WeakMap<object, string | undefined>();

  watch(XMLHttpRequest.prototype, "open", (call, args, request) => {
    const opened = call(args);
    end(workOf.get(request));
    names.set(request, args.length > 2 && !args[2] ? undefined : requestName(args[0], args[1]));
    return opened;
  });
  watch(XMLHttpRequest.prototype, "send", (call, args, request) => {
    const [sent, name] = [call(args), names.get(request)];
    if (name === undefined || (request as XMLHttpRequest).readyState !== XMLHttpRequest.OPENED) return sent;
    workOf.set(request, begin("request", name));
    apply(listen, request, [
      "loadend",
      function (this: XMLHttpRequest) {
        // Its own handler may have sent it again.
        if (this.readyState !== XMLHttpRequest.OPENED) end(workOf.get(this));
      },
      { once: true },
    ]);
    return sent;
  });
}
