// A schema.org JobPosting, as JSON-LD or as microdata.

const BLOCKS = "p, div, section, ul, ol, tr, h1, h2, h3, h4, h5, h6, blockquote";
const listOf = (value) => [value ?? []].flat();

/** Parsed in a document of its own, where nothing loads or runs. Many publishers escape their HTML twice. */
function htmlToText(html, isSecondPass = false) {
  if (!/[<&]/.test(html)) return tidyLines(html);
  const hasTags = /<\/?[a-z][^>]*>/i.test(html);
  const { body } = new DOMParser().parseFromString(hasTags ? html.replace(/\s+/g, " ") : html, "text/html");
  if (!hasTags && !isSecondPass) return htmlToText(body.textContent, true);
  for (const unseen of body.querySelectorAll("script, style")) unseen.remove();
  for (const block of body.querySelectorAll(BLOCKS)) {
    if (block.closest("li")) continue;
    block.before("\n\n");
    block.after("\n\n");
  }
  for (const item of body.querySelectorAll("li")) item.before("\n- ");
  for (const lineBreak of body.querySelectorAll("br")) lineBreak.before("\n");
  return tidyLines(body.textContent);
}

/** A property that may be a text, a list, or a thing with a name. */
function nameOf(value) {
  const [first] = listOf(value);
  return typeof first === "object" && first
    ? nameOf(first.name ?? first["@value"])
    : oneLine(htmlToText(String(first ?? "")));
}

function microdataOf(scope) {
  const item = { "@type": scope.getAttribute("itemtype") };
  for (const element of scope.querySelectorAll("[itemprop]")) {
    if (element.parentElement.closest("[itemscope]") !== scope) continue;
    const value = element.hasAttribute("itemscope")
      ? microdataOf(element)
      : (element.getAttribute("content") ?? element.innerHTML);
    for (const name of element.getAttribute("itemprop").split(/\s+/)) item[name] = [...listOf(item[name]), value];
  }
  return item;
}

/** Every object in the data, however deep: postings stand in `@graph`, in lists and under `mainEntity`. */
function thingsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return [...(Array.isArray(value) ? [] : [value]), ...Object.values(value).flatMap(thingsIn)];
}

function placeName(place) {
  const [address = place] = listOf(place?.address);
  const parts = ["addressLocality", "addressRegion", "addressCountry"].map((part) => nameOf(address?.[part]));
  return [...new Set(parts.filter(Boolean))].join(", ") || nameOf(address) || nameOf(place);
}

function postingFromSchemaOrg() {
  const scopes = document.querySelectorAll('[itemscope][itemtype$="/JobPosting"]');
  const things = thingsIn([linkedData(), [...scopes].map(microdataOf)]);
  const postings = things.filter((thing) => listOf(thing["@type"]).some((type) => /(^|[/:])JobPosting$/.test(type)));
  const posting = postings.find(({ url }) => webUrl(url) === location.href) ?? postings[0];
  if (!posting) return undefined;
  const resolved = (value) =>
    listOf(value).map(
      (part) =>
        (part?.["@id"] && things.find((thing) => thing["@id"] === part["@id"] && (thing.name || thing.address))) ||
        part,
    );
  const places = resolved(posting.jobLocation).map(placeName);
  if (/telecommute/i.test(nameOf(posting.jobLocationType))) {
    const regions = listOf(posting.applicantLocationRequirements).map(nameOf).filter(Boolean).join(", ");
    places.push(regions ? `Remote (${regions})` : "Remote");
  }
  return {
    title: nameOf(posting.title ?? posting.name),
    company: nameOf(resolved(posting.hiringOrganization)),
    location: [...new Set(places.filter(Boolean))].join("; "),
    description: htmlToText(
      listOf(posting.description)
        .filter((part) => typeof part === "string")
        .join("\n\n"),
    ),
  };
}
