// The attributes that would make the browser fetch, go somewhere or act are kept under another name.

export const OWN_PREFIX = "data-snapref-";
/** Lists the pseudo-classes that held for an element. */
export const CONDITIONS = `${OWN_PREFIX}is`;

const ACTIVE =
  `action archive attributionsrc autofocus autoplay background classid code codebase commandfor data formaction
  href http-equiv imagesrcset interestfor loading manifest ping poster rel sandbox src srcdoc srcset target`.split(
    /\s+/,
  );
const NAMESPACES: Record<string, string> = { xml: "http://www.w3.org/XML/1998/namespace" };

/** Finds them in a selector, after the `[`. */
export const ACTIVE_IN_SELECTOR: RegExp = new RegExp(`(?<=(?<!\\\\)\\[)(?:${ACTIVE.join("|")})(?![\\w-])`, "g");

export function setInertAttribute(element: Element, written: string, value: string): void {
  const name = written.replace(/^[\w-]+:href$/, "href");
  if (/^on/i.test(name)) return;
  if (name === "href" && /^(a|area)$/.test(element.localName)) element.setAttribute(name, "about:blank");
  // A drawing may refer to another part of the same document.
  else if (name === "href" && value.startsWith("#") && element.namespaceURI?.endsWith("svg"))
    element.setAttribute(name, value);
  try {
    const namespace = NAMESPACES[name.split(":")[0] ?? ""];
    if (namespace) element.setAttributeNS(namespace, name, value);
    else element.setAttribute(ACTIVE.includes(name.toLowerCase()) ? OWN_PREFIX + name : name, value);
  } catch {
    // The parser takes names that a script may not set, such as `@click`.
  }
}
