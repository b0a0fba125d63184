import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { readJson } from "../support/cli.ts";

/** What ffprobe finds in a picture or a video. */
export function probe(file: string) {
  const args = ["-v", "error", "-show_entries", "stream=codec_name,width,height:format=duration", "-of", "json", file];
  const { streams, format } = JSON.parse(execFileSync("ffprobe", args, { encoding: "utf8" }));
  return { ...streams[0], seconds: Number(format.duration) };
}

/** For each frame, the share of its pixels that are strongly red, green or blue. */
export function colourShares(file: string) {
  const side = 96;
  const args = ["-v", "error", "-i", file, "-vf", `scale=${side}:${side}`, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"];
  const bytes = execFileSync("ffmpeg", args, { maxBuffer: 2 ** 28 });
  return Array.from({ length: bytes.length / (side * side * 3) }, (_, frame) => {
    const shares = { red: 0, green: 0, blue: 0 };
    for (let pixel = 0; pixel < side * side; pixel++) {
      const rgb = [...bytes.subarray((frame * side * side + pixel) * 3).subarray(0, 3)];
      const strong = rgb.findIndex((value) => value > 200);
      if (strong >= 0 && rgb.filter((value) => value < 70).length === 2)
        shares[(["red", "green", "blue"] as const)[strong]!] += 1 / side ** 2;
    }
    return shares;
  });
}

/** Each file of a pack with its size as ffprobe measures it, once the manifest is found to say the same. */
export function measuredPack(folder: string) {
  const sizes: Record<string, string> = {};
  for (const { path: name, width, height, bytes, kind } of readJson(folder, "manifest.json").artifacts) {
    const file = path.join(folder, name);
    expect(probe(file), name).toMatchObject({ width, height, codec_name: kind === "mp4" ? "h264" : kind });
    expect(fs.statSync(file).size, name).toBe(bytes);
    sizes[name] = `${width}x${height}`;
  }
  return sizes;
}
