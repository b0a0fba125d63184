import open from "open";
import { messageOf } from "../base/index.ts";

/** Opens a file or an address in the user's own browser. Returns why it could not, if it could not. */
export async function openInBrowser(place: string): Promise<string | undefined> {
  const { DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME } = process.env;
  if (process.platform === "linux" && !DISPLAY && !WAYLAND_DISPLAY && !WSL_DISTRO_NAME) return "there is no display";
  return open(place).then(
    () => undefined,
    (error: unknown) => `no browser could be started (${messageOf(error)})`,
  );
}
