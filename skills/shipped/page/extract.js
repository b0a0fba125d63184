// What any page says about itself.
({
  title: oneLine(document.title) || metaContent("og:title"),
  description: metaContent("description", "og:description"),
  canonical_url: webUrl(document.querySelector("link[rel=canonical]")?.href || metaContent("og:url")),
  image: webUrl(metaContent("og:image", "twitter:image")),
  language: document.documentElement.lang,
  headings: [...document.querySelectorAll("h1, h2, h3")]
    .filter((heading) => heading.checkVisibility() && oneLine(heading.innerText))
    .map((heading) => ({ level: Number(heading.tagName[1]), text: oneLine(heading.innerText) })),
  links: [...document.links]
    .filter((link) => link.checkVisibility() && webUrl(link.href))
    .map((link) => ({ text: oneLine(link.innerText || link.ariaLabel), url: link.href })),
  structured_data: linkedData(),
  text: mainText(),
});
