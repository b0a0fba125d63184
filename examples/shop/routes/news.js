// The shop's one notice, on a page that also asks visitors to join the newsletter.
import { html, json, only, page } from "../replies.js";

const PUBLISHING_DELAY_MS = 300;
const NO_NOTICE = "There is no news.";

let notice = NO_NOTICE;
let publishing;

const forStaff = (route) => only(["editor", "admin"], route);

export const newsRoutes = {
  "GET /news"(call) {
    const content = html`<article class="card narrow">
        <h1>News</h1>
        <p data-testid="notice">${notice}</p>
        <a href="/">See the teas</a>
      </article>
      <dialog class="card" aria-label="Join our newsletter">
        <p>Would you like a letter about new teas, once a month?</p>
        <form method="dialog"><button>No thanks</button></form>
      </dialog>`;
    return page(call, "News", content, { script: "news" });
  },
  "PUT /api/notice": forStaff(({ fields }) => {
    // Like a page behind a cache, it shows the new text a little after it was saved.
    clearTimeout(publishing);
    publishing = setTimeout(() => (notice = fields.text), PUBLISHING_DELAY_MS);
    return json({}, 202);
  }),
  "DELETE /api/notice": forStaff(() => {
    clearTimeout(publishing);
    notice = NO_NOTICE;
    return json({});
  }),
};
