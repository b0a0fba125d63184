// Makes a reply's pictures small enough for a client to accept.
import { encode } from "jpeg-js";
import { PNG } from "pngjs";

export interface Picture {
  mimeType: "image/png" | "image/jpeg";
  /** In base64. */
  data: string;
  /** For the model, if the picture no longer has the size that its step reported. */
  remark?: string;
}

interface Pixels {
  width: number;
  height: number;
  /** Four bytes a pixel. */
  data: Uint8Array;
}

/** Small text stays readable at both. After the last, the picture shrinks. */
const QUALITIES = [80, 55] as const;

/** Each new pixel is the mean of those that it covers. */
function shrunk(from: Pixels, scale: number): Pixels {
  const [width, height] = [Math.max(1, Math.floor(from.width * scale)), Math.max(1, Math.floor(from.height * scale))];
  const sums = new Float64Array(width * height * 4);
  for (let y = 0; y < from.height; y++) {
    const row = Math.floor((y * height) / from.height) * width;
    for (let x = 0; x < from.width; x++) {
      const [source, into] = [(y * from.width + x) * 4, (row + Math.floor((x * width) / from.width)) * 4];
      // A JPEG has no use for the fourth channel, so that one counts the pixels.
      for (let channel = 0; channel < 4; channel++)
        sums[into + channel] = (sums[into + channel] ?? 0) + (channel === 3 ? 1 : (from.data[source + channel] ?? 0));
    }
  }
  return { width, height, data: new Uint8Array(sums.map((sum, at) => sum / (sums[at | 3] ?? 1))) };
}

function fitted(png: string, room: number): Picture {
  if (png.length <= room) return { mimeType: "image/png", data: png };
  const whole = PNG.sync.read(Buffer.from(png, "base64"));
  const jpeg = (pixels: Pixels, quality: number): string => encode(pixels, quality).data.toString("base64");
  let data = png;
  for (const quality of QUALITIES) {
    data = jpeg(whole, quality);
    if (data.length <= room) return { mimeType: "image/jpeg", data };
  }
  for (let scale = 1; ;) {
    // The size goes with the area.
    scale *= 0.95 * Math.sqrt(room / data.length);
    const smaller = shrunk(whole, scale);
    data = jpeg(smaller, QUALITIES[1]);
    if (data.length > room) continue;
    const remark = `a picture was shrunk to ${smaller.width}x${smaller.height} to fit: for more detail, ask for the viewport or one element alone`;
    return { mimeType: "image/jpeg", data, remark };
  }
}

/** PNGs in base64, in `room` characters together. What a small one does not need goes to the larger ones. */
export function fitPictures(pngs: string[], room: number): Picture[] {
  const pictures: Picture[] = [];
  const smallestFirst = [...pngs.entries()].sort(([, a], [, b]) => a.length - b.length);
  for (const [done, [place, png]] of smallestFirst.entries()) {
    const picture = fitted(png, room / (pngs.length - done));
    room -= picture.data.length;
    pictures[place] = picture;
  }
  return pictures;
}
