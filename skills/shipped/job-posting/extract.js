// Structured data first; a board's markup fills what it lacks. Null until the page shows a posting.
(() => {
  const [structured, board] = [postingFromSchemaOrg(), postingFromBoard()];
  const field = (name) => structured?.[name] || board?.[name] || "";
  if (!field("title")) return null;
  const applyLink = [...document.links].find(
    (link) => /^apply\b/i.test(oneLine(link.textContent)) && webUrl(link.href),
  );
  return {
    provider: board?.provider ?? BOARDS.find(({ host }) => host.test(location.hostname))?.provider ?? "schema.org",
    title: field("title"),
    company: field("company"),
    location: field("location"),
    url: location.href,
    apply_url: field("apply_url") || (applyLink?.href ?? location.href),
    description: field("description"),
    text: mainText(),
  };
})();
