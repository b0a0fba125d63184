import type { Report } from "../events.ts";

/** What report.html holds for its own script. */
export interface PageData {
  report: Report;
  /** Data URLs. Equal pictures are stored once. */
  pictures: string[];
  /** For a picture's path, its place in `pictures`. One that is not here is linked instead. */
  embedded: Record<string, number>;
}
