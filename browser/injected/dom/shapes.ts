// Things that a person sees and can press, though the browser gives them no box.

/** The image that shows an image map's area. */
export function imageOf(area: HTMLAreaElement): Element | undefined {
  const [map, root] = [area.closest("map"), area.getRootNode()];
  if (!map || !(root instanceof Document || root instanceof ShadowRoot)) return undefined;
  return [...root.querySelectorAll("img")].find(({ useMap }) => useMap === `#${map.name || map.id}`);
}

function areaBox(area: HTMLAreaElement): DOMRect | undefined {
  const image = imageOf(area)?.getBoundingClientRect();
  if (!image || /^default$/i.test(area.shape)) return image;
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  if (corners.length < 4) return undefined;
  const [xs, ys] = [corners.filter((_, i) => i % 2 === 0), corners.filter((_, i) => i % 2 === 1)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

/** The box of a level or upright line leaves out its stroke. */
function lineBox(line: SVGGeometryElement): DOMRect | undefined {
  const { x, y, width, height } = line.getBoundingClientRect();
  if (width + height === 0 || getComputedStyle(line).stroke === "none") return undefined;
  return new DOMRect(x - 0.5, y - 0.5, width + 1, height + 1);
}

/** Where an element without a box of its own is drawn. */
export function drawnBox(element: Element): DOMRect | undefined {
  if (element instanceof HTMLAreaElement) return areaBox(element);
  return element instanceof SVGGeometryElement ? lineBox(element) : undefined;
}
