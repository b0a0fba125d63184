// How a worker connects to its browser.
import { Deadline, EnvironmentError, messageOf } from "../../base/index.ts";
import { ANSWER_TIMEOUT_MS, type BrowserLink, linkTo, linkToLaunched } from "../../project/index.ts";
import type { BrowserSupply } from "./browser-supply.ts";

const TRIES = 4;

const inTime = (connect: () => Promise<BrowserLink>): Promise<BrowserLink> =>
  Deadline.run(ANSWER_TIMEOUT_MS, "connecting to the browser", connect);

async function linkToRemote(address: string, supply: BrowserSupply): Promise<BrowserLink> {
  supply.noteUsed({ runtime: { name: "remote", version: "unknown" }, isRemote: true, warnings: [] });
  return inTime(() => linkTo(address)).catch((thrown: unknown) => {
    throw new EnvironmentError(
      messageOf(thrown),
      "check that it is running with --remote-debugging-port, and that --connect gives its address",
    );
  });
}

/** A browser that dies or freezes before it is connected is replaced. */
export async function linkFrom(supply: BrowserSupply): Promise<BrowserLink> {
  if (supply.choice.connect) return linkToRemote(supply.choice.connect, supply);
  for (let tries = 1; ; tries++) {
    const launched = await supply.take();
    const { name, runtime, version, warnings } = launched;
    supply.noteUsed({ runtime: { name: name === "firefox" ? name : runtime.kind, version }, warnings });
    try {
      return await inTime(() => linkToLaunched(launched));
    } catch (thrown) {
      await launched.close();
      if (tries === TRIES) throw thrown;
    }
  }
}
