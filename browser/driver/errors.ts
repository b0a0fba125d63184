// The failures that every driver reports in the same way.
import { SnaprefError } from "../../base/index.ts";

/** The document, frame or tab that a call was for no longer exists. Pages move on, so a caller may expect this. */
export class GoneError extends SnaprefError {
  constructor(message: string) {
    super("transport", message);
  }
}

export function isGone(error: unknown): boolean {
  return error instanceof GoneError;
}

/** For `.catch`, when a call no longer matters once its document or tab has gone. */
export function unlessGone(error: unknown): undefined {
  if (!isGone(error)) throw error;
  return undefined;
}

export function crashError(what: "the page" | "a frame of the page"): SnaprefError {
  return new SnaprefError("product", `${what} crashed`, {
    hint: "its renderer process died; running out of memory is the usual cause",
  });
}
