// Looking at each element is about 3% of a quick test, so `--fast` does it only when that could show something new.
import { hashOf } from "../../base/index.ts";
import { type BrowserContext, type LoggedRequest, lowerCased } from "../../browser/index.ts";
import { type MemoryOrder, type RecentMemory, recentMemory } from "./memory.ts";

const CODE_TYPES = ["Document", "Script"];

/** Reading the body would cost more than is saved. The origin is left out, as a server's port may change. */
function markOf({ url, answerBytes, answerHeaders }: LoggedRequest): string {
  const [{ pathname, search }, headers] = [new URL(url), lowerCased(answerHeaders)];
  return hashOf([pathname + search, answerBytes, headers.etag, headers["last-modified"]]).slice(0, 12);
}

/** Says whether a test's memory must be made anew, from the documents and scripts that it has loaded so far. */
export class Renewal {
  readonly recent: RecentMemory | undefined;
  readonly code = new Set<string>();
  isNeeded: boolean;

  constructor(order: MemoryOrder) {
    this.recent = recentMemory(order);
    this.isNeeded = !this.recent;
  }

  watch({ requests }: BrowserContext): void {
    requests.onFinished((request) => {
      if (!CODE_TYPES.includes(request.type)) return;
      const mark = markOf(request);
      this.code.add(mark);
      this.isNeeded ||= !this.recent?.code.has(mark);
    });
  }
}
