import type { VNode } from "preact";

/** Strokes on a grid of 16. */
const PATHS = {
  check: "M3.5 8.5l3 3 6-7",
  cross: "M4.5 4.5l7 7m0-7l-7 7",
  bang: "M8 3.5v5.5m0 3.25v.25",
  wave: "M3 9.5c1.5-5 3.5-4 5-1.5s3.5 3.5 5-1.5",
  pause: "M6 4.5v7m4-7v7",
  dash: "M4.5 8h7",
  left: "M10 3.5L5.5 8l4.5 4.5",
  right: "M6 3.5L10.5 8 6 12.5",
  up: "M3.5 10L8 5.5l4.5 4.5",
  down: "M3.5 6L8 10.5 12.5 6",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zm3.5 8l3 3",
  moon: "M13.5 9.5A5.75 5.75 0 016.5 2.5a5.75 5.75 0 107 7z",
  copy: "M6 6h7.5v7.5H6zM3.5 10h-1V2.5H10v1",
  play: "M5 3l8 5-8 5z",
  grow: "M9.5 2.5h4v4m0-4L9 7M6.5 13.5h-4v-4m0 4L7 9",
  aim: "M8 3.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM8 1.5v4m0 5v4M1.5 8h4m5 0h4",
  stop: "M4 4h8v8H4z",
  plus: "M8 3v10M3 8h10",
  record: "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zm0 4.25a1.25 1.25 0 100 2.5 1.25 1.25 0 000-2.5z",
  eye: "M1.5 8C3 5 5.25 3.5 8 3.5S13 5 14.5 8C13 11 10.75 12.5 8 12.5S3 11 1.5 8zM8 6.25a1.75 1.75 0 100 3.5 1.75 1.75 0 000-3.5z",
  reload: "M13 8a5 5 0 11-1.75-3.8L13 5.75m0-3.25v3.25H9.75",
  undo: "M5.5 3L2.5 6l3 3m-3-3h7.25a3.5 3.5 0 010 7H7",
  folder: "M2 3.5h4l1.5 2H14v7H2z",
  sidebar: "M2 3h12v10H2zm4 0v10",
  keyboard: "M1.5 4h13v8.5h-13zM4.5 7h0M8 7h0m3.5 0h0M5.5 9.75h5",
  download: "M8 2.5v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
