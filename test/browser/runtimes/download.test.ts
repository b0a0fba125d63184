import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { CHROME_SOURCE } from "../../../browser/runtimes/download/chrome.ts";
import { download } from "../../../browser/runtimes/download/download.ts";
import { unzip } from "../../../browser/runtimes/download/unzip.ts";
import { project } from "../../support/cli.ts";
import { CAN_PUBLISH, serveMirror, zipOf } from "./mirror.ts";

const LINK = 0o120777;
afterEach(() => void vi.useRealTimers().unstubAllEnvs());

async function unpacked(...files: Parameters<typeof zipOf>) {
  const folder = project();
  await unzip(path.join(project({ "a.zip": zipOf(...files) }), "a.zip"), folder);
  return folder;
}

test("a large file is unpacked whole", async () => {
  const content = randomBytes(3e6).toString("hex");
  const folder = await unpacked({ name: "a/big.pak", content });
  expect(fs.readFileSync(path.join(folder, "a/big.pak"), "utf8") === content).toBe(true);
});

describe.runIf(CAN_PUBLISH)("on Unix", () => {
  test("links and the right to execute are kept", async () => {
    const folder = await unpacked(
      { name: "Versions/Current", content: "1", mode: LINK },
      { name: "Versions/1/chrome", content: "" },
      { name: "Versions/1/data", content: "", mode: 0o100644 },
    );
    const isProgram = (name: string) => Boolean(fs.statSync(path.join(folder, "Versions/Current", name)).mode & 0o100);
    expect(["chrome", "data"].map(isProgram)).toEqual([true, false]);
  });

  test("a name or a link that leads out of the folder is refused", async () => {
    await expect(unpacked({ name: "../out", content: "" })).rejects.toThrow("invalid relative path");
    await expect(unpacked({ name: "out", content: "..", mode: LINK })).rejects.toThrow("leads out");
  });

  test.for([
    [5, "chrome-headless-shell"],
    [11, "sent nothing for 600s"],
  ] as const)("an archive whose first byte takes %i minutes", async ([minutes, outcome]) => {
    const mirror = await serveMirror("140.0.1.1");
    mirror.publish("140.0.1.1", "", {
      send:
        (archive) =>
        ({ response }) => {
          vi.advanceTimersByTime(minutes * 60_000);
          response.end(archive);
        },
    });
    vi.stubEnv("SNAPREF_DOWNLOAD_URL", mirror.origin).stubEnv("no_proxy", "*");
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    expect(
      await download(CHROME_SOURCE, {
        kind: "headless-shell",
        version: "140.0.1.1",
        scratch: project(),
        folder: project(),
      }).catch(String),
    ).toContain(outcome);
  });
});
