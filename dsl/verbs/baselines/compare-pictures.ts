import pixelmatch from "pixelmatch";
import { PNG } from "pngjs";

export interface PictureDifference {
  /** From 0 to 1. */
  share: number;
  pixels: number;
  sizes: [expected: string, actual: string];
  image(): Buffer;
}

/** Colours this close are the same to the eye. */
const COLOUR_THRESHOLD = 0.1;

function padded(picture: PNG, width: number, height: number): Uint8Array {
  if (picture.width === width && picture.height === height) return picture.data;
  const larger = new PNG({ width, height });
  PNG.bitblt(picture, larger, 0, 0, picture.width, picture.height, 0, 0);
  return larger.data;
}

/** Anti-aliased edges do not count. Throws if either is not a PNG. */
export function comparePictures(expectedPng: Buffer, actualPng: Buffer): PictureDifference {
  const [expected, actual] = [PNG.sync.read(expectedPng), PNG.sync.read(actualPng)];
  const [width, height] = [Math.max(expected.width, actual.width), Math.max(expected.height, actual.height)];
  const diff = new PNG({ width, height });
  const pixels = pixelmatch(padded(expected, width, height), padded(actual, width, height), diff.data, width, height, {
    threshold: COLOUR_THRESHOLD,
  });
  return {
    share: pixels / (width * height),
    pixels,
    sizes: [`${expected.width}x${expected.height}`, `${actual.width}x${actual.height}`],
    image: () => PNG.sync.write(diff),
  };
}
