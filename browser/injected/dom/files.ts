import type { FileContent } from "../../input/input-api.ts";

export function fileOf({ name, type, base64 }: FileContent): File {
  return new File([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))], name, { type });
}
