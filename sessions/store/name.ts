import { cut, quote, SnaprefError } from "../../base/index.ts";

export function isSessionName(name: string): boolean {
  return /^[a-z0-9][a-z0-9_-]{0,63}$/.test(name);
}

export function checkSessionName(name: string): string {
  if (isSessionName(name)) return name;
  throw new SnaprefError("usage", `${quote(cut(name, 80))} is not a session name`, {
    hint: "use up to 64 of a-z, 0-9, _ and -, starting with a letter or digit",
  });
}
