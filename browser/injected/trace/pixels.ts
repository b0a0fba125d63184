// What a canvas, a video or a picture that never crossed the network shows.
import type { PartId } from "../../trace/parts.ts";
import type { PartList } from "./part-list.ts";

const LONGEST_SIDE = 2000;

type Drawn = HTMLCanvasElement | HTMLVideoElement | HTMLImageElement;

const latest = new WeakMap<Drawn, { list: PartList; width: number; pixels: Uint32Array; id: PartId }>();

function areEqual(a: Uint32Array, b: Uint32Array): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** It reads a copy, since asking the page's canvas for a context would decide which kind the page can have. */
export function readPixels(element: Drawn, width: number, height: number, list: PartList): PartId | undefined {
  if (width === 0 || height === 0) return undefined;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  const copy = document.createElementNS("http://www.w3.org/1999/xhtml", "canvas") as HTMLCanvasElement;
  [copy.width, copy.height] = [Math.ceil(width * scale), Math.ceil(height * scale)];
  const pen = copy.getContext("2d", { willReadFrequently: true });
  if (!pen) return undefined;
  try {
    pen.drawImage(element, 0, 0, copy.width, copy.height);
    const pixels = new Uint32Array(pen.getImageData(0, 0, copy.width, copy.height).data.buffer);
    const known = latest.get(element);
    // Comparing is much quicker than encoding.
    if (known?.list === list && known.width === width && areEqual(known.pixels, pixels)) return known.id;
    const id = list.add(copy.toDataURL(element instanceof HTMLVideoElement ? "image/jpeg" : "image/png"));
    latest.set(element, { list, width, pixels, id });
    return id;
  } catch {
    list.gaps.add("A canvas or video is blank here, because it holds another site's pixels, which cannot be read.");
    return undefined;
  }
}
