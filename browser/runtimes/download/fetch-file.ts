// Downloads one file with @puppeteer/browsers, which follows redirects and honours HTTPS_PROXY and NO_PROXY.
import { Browser, BrowserPlatform, install } from "@puppeteer/browsers";
import { messageOf } from "../../../base/index.ts";

const STALL_TIMEOUT_MS = 60_000;
const UNPACK_TIMEOUT_MS = 600_000;

/** The library puts the URL into its errors and its debug log, so this one prints without its login. */
class DiscreetUrl extends URL {
  override toString(): string {
    return this.origin + this.pathname;
  }
}

export class FetchFailure extends Error {
  /** The HTTP status, if the server refused. */
  readonly status: number | undefined;
  /** Whether any of the file arrived. */
  readonly hasBegun: boolean;

  constructor(url: URL, thrown: unknown, hasBegun: boolean) {
    // The library wraps the cause in a list of the sources that it tried. Its first one is ours.
    const reason = /^All providers failed.*\n\s*- \w+: (.*)/.exec(messageOf(thrown))?.[1] ?? messageOf(thrown);
    const status = /returned code (\d+)/.exec(reason)?.[1];
    super(status ? `${String(url)} answers with status ${status}` : reason || `${url.host} cannot be reached`);
    this.status = status ? Number(status) : undefined;
    this.hasBegun = hasBegun;
  }
}

/** Saves `address` somewhere below `folder`, and returns its path. With `unpack`, that is of a folder of its contents. */
export async function fetchFile(
  address: string,
  folder: string,
  firstByteMs: number,
  unpack?: { holding: string },
): Promise<string> {
  const url = new DiscreetUrl(address);
  const source = {
    getName: () => "Source",
    supports: () => true,
    getDownloadUrl: () => url,
    getExecutablePath: () => unpack?.holding ?? "",
  };
  let hasBegun = false;
  let timer: NodeJS.Timeout | undefined;
  let fail: (error: Error) => void;
  // The library has no timeouts. When a connection is cut it never settles, and the process just runs out of work.
  const failure = new Promise<never>((_, reject) => (fail = reject));
  const onIdle = (): void => fail(new Error("the connection was cut"));
  const allow = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(() => fail(new Error(`${url.host} sent nothing for ${ms / 1000}s`)), ms).unref();
  };
  process.once("beforeExit", onIdle);
  // Nothing in the library listens for the failure of a request that follows a redirect.
  process.setUncaughtExceptionCaptureCallback((error) => fail(error));
  allow(firstByteMs);
  try {
    const options = {
      providers: [source],
      // After a failure the library tries its own layout at `baseUrl`, which it cannot do if that is no URL.
      baseUrl: "nowhere",
      cacheDir: folder,
      // With a source of our own, these three only name the saved file.
      browser: Browser.FIREFOX,
      platform: BrowserPlatform.LINUX,
      buildId: "download",
      downloadProgressCallback(bytes: number, total: number): void {
        hasBegun = true;
        allow(unpack && bytes === total ? UNPACK_TIMEOUT_MS : STALL_TIMEOUT_MS);
      },
    };
    const saved = unpack
      ? install({ ...options, unpack: true }).then(({ path }) => path)
      : install({ ...options, unpack: false });
    return await Promise.race([saved, failure]);
  } catch (error) {
    throw new FetchFailure(url, error, hasBegun);
  } finally {
    clearTimeout(timer);
    process.off("beforeExit", onIdle);
    process.setUncaughtExceptionCaptureCallback(null);
  }
}
