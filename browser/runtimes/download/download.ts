// Downloading a browser, from its makers or from a mirror with the same layout.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { EnvironmentError, errorCode, messageOf, SnaprefError } from "../../../base/index.ts";
import { type BrowserName, PRODUCTS } from "../../driver/abilities.ts";
import { fetchFile, FetchFailure } from "./fetch-file.ts";
import { browserOf, type RuntimeKind } from "../manifest.ts";

const LIST_FIRST_BYTE_MS = 60_000;
/** A caching mirror or a scanning proxy may fetch the whole archive before it sends any of it. */
const ARCHIVE_FIRST_BYTE_MS = 600_000;
const LOGIN_FORM = "https://USER:PASSWORD@HOST/PATH, with any of / ? # % in the login percent-encoded";

const SOURCE_NAMES = { chromium: "Chrome for Testing", firefox: "Firefox" };

export interface Order {
  kind: RuntimeKind;
  version: string;
  /** A folder to work in. */
  scratch: string;
  /** Takes the unpacked build. */
  folder: string;
}

/** Where one browser's builds come from. */
export interface Source {
  /** The full version that a channel, a milestone (`150`) or a version stands for. */
  lookUp(wanted: string, scratch: string): Promise<string>;
  /** Downloads and unpacks a build. Returns the executable's path within the folder. */
  unpack(order: Order & { firstByteMs: number }): Promise<string>;
}

/** Nothing could be fetched at all, which is when a distribution's own build may stand in. */
export class DownloadUnreachable extends EnvironmentError {
  constructor(browser: BrowserName, reason: string) {
    super(
      `cannot download ${SOURCE_NAMES[browser]}: ${reason}`,
      "set HTTPS_PROXY, or SNAPREF_DOWNLOAD_URL to a mirror; on Debian, --with-deps installs the distribution's build; " +
        `or set ${PRODUCTS[browser].variable} to a browser you have`,
    );
  }
}

export function mirror(): string | undefined {
  const address = process.env.SNAPREF_DOWNLOAD_URL?.replace(/\/+$/, "");
  if (!address) return undefined;
  // An @ after the host means that a password was cut short by one of its own characters.
  const isWellFormed = /^https?:\/\/[^/?#\\]+(\/[^@?#]*)?$/i.test(address) && !/%(?![\da-f]{2})/i.test(address);
  if (isWellFormed && URL.canParse(address)) return address;
  // The value is not shown, since it may hold a password.
  throw new SnaprefError("usage", "SNAPREF_DOWNLOAD_URL is not the http or https address of a folder", {
    hint: `write it as https://HOST/PATH, or as ${LOGIN_FORM}`,
  });
}

function unreachable(browser: BrowserName, failure: FetchFailure): SnaprefError {
  if (failure.status !== 401 || !mirror()) return new DownloadUnreachable(browser, failure.message);
  return new EnvironmentError(
    `the mirror wants a login, or refuses this one: ${failure.message}`,
    `write SNAPREF_DOWNLOAD_URL as ${LOGIN_FORM}`,
  );
}

export function unknownVersion(browser: BrowserName, wanted: string): SnaprefError {
  const source = mirror() ? "the mirror" : SOURCE_NAMES[browser];
  return new SnaprefError("usage", `${source} has no version ${wanted} for this platform`, {
    hint: "ask for a milestone such as 150, or for a full version that was released",
  });
}

export async function fetchList<List>(browser: BrowserName, address: string, scratch: string): Promise<List> {
  try {
    return { ...JSON.parse(readFileSync(await fetchFile(address, scratch, LIST_FIRST_BYTE_MS), "utf8")) } as List;
  } catch (error) {
    throw error instanceof FetchFailure
      ? unreachable(browser, error)
      : new DownloadUnreachable(browser, `${path.posix.basename(address)} is no list of versions`);
  }
}

/** Returns the executable's path within the order's folder. */
export async function download(source: Source, order: Order): Promise<string> {
  const [{ kind, version, folder }, browser] = [order, browserOf(order.kind)];
  try {
    const executable = await source.unpack({ ...order, firstByteMs: ARCHIVE_FIRST_BYTE_MS });
    if (!existsSync(path.join(folder, executable))) throw new Error(`it does not hold ${executable}`);
    return executable;
  } catch (error) {
    if (error instanceof FetchFailure && error.status === 404) throw unknownVersion(browser, version);
    if (error instanceof FetchFailure && !error.hasBegun) throw unreachable(browser, error);
    // A full disk is not the download's fault.
    if (error instanceof DownloadUnreachable || /^E[A-Z]+$/.test(errorCode(error) ?? "")) throw error;
    throw new EnvironmentError(
      `the download of ${kind} ${version} is incomplete or damaged: ${messageOf(error)}`,
      "nothing was installed; run the command again",
    );
  }
}
