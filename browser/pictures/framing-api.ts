// What `injected/framing.ts` is asked to draw. Shared with the injected code, so it imports only types.
import type { Rect } from "../model/page-api.ts";

export const THEMES = ["dark", "light"] as const;
export type Theme = (typeof THEMES)[number];

/** A picture of a page. Without `png` (base64) its place is left transparent, for a video to show through. */
export interface Screen {
  width: number;
  height: number;
  png?: string;
}

export interface FrameRequest {
  width: number;
  height: number;
  theme: Theme;
  /** Shown in the address bar. */
  address: string;
  headline?: string;
  caption?: string;
  screen: Screen;
  /** Stands beside the window. */
  phone?: Screen;
}

export interface DrawnFrame {
  /** Base64. */
  png: string;
  /** Where the page is, in whole pixels. */
  screen: Rect;
}
