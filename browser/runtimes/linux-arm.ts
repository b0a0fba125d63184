// Chrome for Testing has builds for Linux on Arm, but the library's major for Node 20 fetches the x64 ones there.
import { type BrowserProvider, DefaultProvider } from "@puppeteer/browsers";

/** Options for the library's `install`. The layout is that of x64, under another name. */
export function linuxArmSource(mirror: string | undefined): { providers: BrowserProvider[]; baseUrl: string } {
  const x64 = new DefaultProvider(mirror);
  const provider: BrowserProvider = {
    getName: () => "LinuxArm",
    supports: () => true,
    getDownloadUrl: (build) =>
      new URL(
        x64.getDownloadUrl(build).href.replace(/linux64\/([\w-]+)linux64\.zip$/, "linux-arm64/$1linux-arm64.zip"),
      ),
    getExecutablePath: (build) => x64.getExecutablePath(build).replace("linux64", "linux-arm64"),
  };
  // After a failure the library tries x64 at `baseUrl`, which it cannot do if that is no URL.
  return { providers: [provider], baseUrl: "nowhere" };
}
