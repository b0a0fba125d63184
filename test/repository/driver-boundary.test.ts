import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../base/package.ts";
import { readJson } from "../support/cli.ts";

/** The driver, and the build plugin that trims the driver's library. */
const MAY_SPEAK_CDP = ["browser/cdp/**", "scripts/mend-remote-interface.ts"];
const NOT_SOURCE = ["**/node_modules/**", "dist/**", "test/**"];

const domains = ["browser", "js"].flatMap(
  (part) => readJson(PACKAGE_ROOT, `node_modules/devtools-protocol/json/${part}_protocol.json`).domains,
);
const METHODS = new Set(
  domains.flatMap(({ domain, commands = [], events = [] }) =>
    [...commands, ...events].map(({ name }) => `${domain}.${name}`),
  ),
);

const read = (file: string) => fs.readFileSync(path.join(PACKAGE_ROOT, file), "utf8");

function cdpIn(source: string) {
  // Only in quotes, since `Page.close` and `Browser.close` could also be a comment about our own classes.
  const quoted = [...source.matchAll(/["'`]([A-Z]\w+\.\w+)["'`]/g)].map(([, name]) => name!);
  const others = source.match(/(?<=")(devtools-protocol|chrome-remote-interface)(?=["/])|net::ERR_\w+/g) ?? [];
  return [...quoted.filter((name) => METHODS.has(name)), ...others];
}

test("only the CDP driver names a method, a type or an error text of the protocol", () => {
  const files = globSync("**/*.ts", { cwd: PACKAGE_ROOT, ignore: [...NOT_SOURCE, ...MAY_SPEAK_CDP] });
  expect(files).toContain("browser/model/page.ts");
  expect(files.flatMap((file) => cdpIn(read(file)).map((name) => `${file} names ${name}`))).toEqual([]);
});

test("commands, events, imports and error texts are all seen", () => {
  const source = `import type { Protocol } from "devtools-protocol"; await import("chrome-remote-interface");
    send("Page.navigate"); on('Runtime.bindingCalled'); send("Page.ours"); text === "net::ERR_ABORTED"`;
  expect(cdpIn(source)).toEqual([
    "Page.navigate",
    "Runtime.bindingCalled",
    "devtools-protocol",
    "chrome-remote-interface",
    "net::ERR_ABORTED",
  ]);
});

test("the CDP driver is reached only to connect to a browser and to launch one", () => {
  const files = globSync("**/*.ts", { cwd: PACKAGE_ROOT, ignore: [...NOT_SOURCE, ...MAY_SPEAK_CDP] });
  expect(files.filter((file) => /"\.[^"]*\/cdp\//.test(read(file))).sort()).toEqual([
    "browser/connect.ts",
    "browser/launch/launch.ts",
  ]);
});

test("only the BiDi driver names a method, a type or an error text of that protocol, and only connect.ts reaches it", () => {
  const bidi =
    /["'`](browsingContext|script|network|emulation|storage|input)\.[a-z]+[A-Z]\w+["'`]|webdriver-bidi|NS_ERROR|\/bidi\//;
  const files = globSync("**/*.ts", { cwd: PACKAGE_ROOT, ignore: NOT_SOURCE }).filter((file) => bidi.test(read(file)));
  expect(files).toContain("browser/bidi/tab/tab.ts");
  expect(files.filter((file) => !file.startsWith("browser/bidi/"))).toEqual(["browser/connect.ts"]);
});
