// Prices for traders, behind HTTP authentication and a one-time code.
import { createHmac } from "node:crypto";
import { field, html, page } from "../replies.js";

const AUTHORIZATION = `Basic ${btoa("trader:oolong-at-noon")}`;
/** An authenticator app is given these bytes in base32: NNSXI5DMMUWWC3TEFVWGKYLG. */
const KEY = "kettle-and-leaf";

function codeAt(time) {
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(time / 30_000)));
  const hash = createHmac("sha1", KEY).update(counter).digest();
  return String((hash.readUInt32BE(hash.at(-1) & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

const locked = (route) => (call) =>
  call.headers.authorization === AUTHORIZATION
    ? route(call)
    : { status: 401, headers: { "www-authenticate": 'Basic realm="Wholesale"' }, body: "For traders only" };

function codePage(call, problem) {
  const content = html`<form class="card narrow" method="post">
    <h1>Is it you?</h1>
    ${problem && html`<p role="alert">${problem}</p>`} ${field("Code from your app", "code")}
    <button>Continue</button>
  </form>`;
  return page(call, "Is it you?", content);
}

export const wholesaleRoutes = {
  "GET /wholesale": locked((call) => codePage(call)),
  "POST /wholesale": locked((call) =>
    [Date.now(), Date.now() - 30_000].map(codeAt).includes(call.fields.code)
      ? page(call, "Wholesale", html`<h1>A third off every case</h1>`)
      : codePage(call, "That code is not right."),
  ),
};
