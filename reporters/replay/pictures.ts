// Gives pictures, canvases, videos and icons what they showed.
import type { StoredElement } from "../../dsl/index.ts";
import { setInertAttribute } from "./attributes.ts";
import { asMarkup } from "./frames.ts";

const SVG = "http://www.w3.org/2000/svg";

const blank = ([width, height]: [number, number]): string =>
  `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="${SVG}" width="${width}" height="${height}"/>`)}`;

async function showInImage(image: HTMLImageElement, url: string, size: StoredElement["size"]): Promise<void> {
  image.src = url;
  await image.decode().catch(() => {});
  // A picture that was chosen from a `srcset` has several of its own pixels in each of the page's.
  if (!size || image.naturalWidth === 0 || image.naturalWidth === size[0] || !url.includes(";base64,")) return;
  image.srcset = `${url} ${image.naturalWidth / size[0]}x`;
  await image.decode().catch(() => {});
}

function inertCopy(source: Element, document: Document): Element {
  const copy = document.createElementNS(SVG, source.localName);
  for (const { name, value } of source.attributes) {
    if (name === "style") copy.style.cssText = value;
    else setInertAttribute(copy, name, value);
  }
  for (const child of source.childNodes)
    copy.append(child.nodeType === Node.ELEMENT_NODE ? inertCopy(child as Element, document) : (child.nodeValue ?? ""));
  return copy;
}

const spritesIn = new WeakMap<Node, Set<string>>();

/** A `<use>` cannot draw from a data URL, so the file's drawings are put into the page. */
function useFromFile(use: Element, url: string, stored: StoredElement): void {
  const root = use.getRootNode();
  const address = stored.attributes?.find(([name]) => /(^|:)href$/.test(name))?.[1] ?? "";
  use.setAttribute("href", address.replace(/^[^#]*/, ""));
  const added = spritesIn.get(root) ?? new Set<string>();
  if (added.has(url) || !url.includes(";base64,")) return;
  spritesIn.set(root, added.add(url));
  const bytes = Uint8Array.from(atob(url.slice(url.indexOf(",") + 1)), (character) => character.charCodeAt(0));
  const file = new DOMParser().parseFromString(asMarkup(new TextDecoder().decode(bytes)), "image/svg+xml");
  const hidden = use.ownerDocument.createElementNS(SVG, "defs");
  hidden.append(inertCopy(file.documentElement, use.ownerDocument));
  use.after(hidden);
}

/** Call once the element is in its document. */
export async function showPicture(element: Element, stored: StoredElement, picture: string | undefined): Promise<void> {
  const { tag, size } = stored;
  const url = picture?.startsWith("data:") ? picture : size && blank(size);
  if (!url) return;
  if (tag === "img") return showInImage(element as HTMLImageElement, url, size);
  if (tag === "use") return useFromFile(element, url, stored);
  const { style } = element as HTMLElement;
  // Where no script may run, a canvas is no picture but shows its children.
  if (tag === "canvas") style.setProperty("content", `url(${JSON.stringify(url)})`, "important");
  else element.setAttribute(tag === "video" ? "poster" : tag === "input" ? "src" : "href", url);
  if (!size) return;
  style.setProperty("width", `${size[0]}px`, "important");
  style.setProperty("height", `${size[1]}px`, "important");
}
