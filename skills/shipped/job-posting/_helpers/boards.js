// The markup of job boards. Each is known by its markup, since companies serve boards under their own domains too.

// Not innerText, which gives a location in the capitals that a style sheet shows it in.
const textAt = (css) => oneLine(document.querySelector(css)?.textContent);
const linesOf = (elements) => tidyLines([...elements].map((element) => element.innerText).join("\n\n"));
const logoName = (css) => oneLine(document.querySelector(css)?.alt).replace(/\s*logo$/i, "");
const linkAt = (css) => webUrl(document.querySelector(css)?.href);

/** What the page's title has beside the job's title: `before` and `after` it. */
function aroundInTitle(title) {
  const [before, ...after] = oneLine(document.title).split(title);
  return after.length > 0 ? { before, after: after.join(title) } : { before: "", after: "" };
}

const BOARDS = [
  {
    provider: "greenhouse",
    host: /(^|\.)greenhouse\.io$/,
    heading: ".job__title h1, #app_body .app-title, #header .app-title, h1.app-title",
    read(title) {
      const form = document.querySelector("#application, #application-form, #application_form");
      return {
        company:
          textAt(".company-name").replace(/^at /, "") ||
          aroundInTitle(title).after.replace(/^ at /, "") ||
          logoName(".logo img"),
        location: textAt(".job__location, #header .location, .location"),
        apply_url: form ? new URL(`#${form.getAttribute("id")}`, location.href).href : linkAt("a#apply_button"),
        description: linesOf(
          [document.querySelector(".job__description") ?? document.querySelector("#content") ?? []].flat(),
        ),
      };
    },
  },
  {
    provider: "lever",
    host: /(^|\.)lever\.co$/,
    heading: ".posting-headline h2, .posting-header h2",
    read: (title) => ({
      company: aroundInTitle(title).before.replace(/ [-–] $/, "") || logoName(".main-header-logo img"),
      location: textAt(".posting-categories .location, .posting-categories .sort-by-location").replace(/\s*\/$/, ""),
      apply_url: linkAt("a.postings-btn"),
      description: linesOf(
        [...document.querySelectorAll(".section.page-centered, [data-qa=job-description]")].filter(
          (section) =>
            !section.matches(".posting-header, .last-section-apply") &&
            !section.parentElement.closest(".section.page-centered"),
        ),
      ),
    }),
  },
  {
    provider: "ashby",
    host: /(^|\.)ashbyhq\.com$/,
    heading: ".ashby-job-posting-heading",
    read: (title) => ({
      company: aroundInTitle(title).after.replace(/^ @ /, "") || logoName(".ashby-job-posting-header img"),
      location: oneLine(
        [...document.querySelectorAll(".ashby-job-posting-left-pane h2")].find((heading) =>
          /^locations?$/i.test(oneLine(heading.textContent)),
        )?.nextElementSibling?.textContent,
      ),
      apply_url: linkAt('a[href$="/application"], a[href*="/application?"]'),
      description: linesOf(
        [document.querySelector("#overview") ?? document.querySelector(".ashby-job-posting-right-pane") ?? []].flat(),
      ),
    }),
  },
];

function postingFromBoard() {
  const board = BOARDS.find(({ heading }) => textAt(heading));
  const title = board && textAt(board.heading);
  return board && { provider: board.provider, title, ...board.read(title) };
}
