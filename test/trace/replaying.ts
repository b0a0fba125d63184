import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import pixelmatch from "pixelmatch";
import { PNG } from "pngjs";
import { builtFile } from "../../base/package.ts";
import { Deadline } from "../../base/time/deadline.ts";
import { navigate } from "../../browser/model/navigation.ts";
import { screenshot } from "../../browser/pictures/screenshot.ts";
import { evaluate } from "../../browser/reading/evaluate.ts";

/** A tab that shows pages of a trace from a file, as the report does. Only the replay's own policy guards the network. */
export async function replayTab(context, folder: string) {
  const deadline = new Deadline(Infinity);
  const file = path.join(folder, "viewer.html");
  const policy = `<meta http-equiv="Content-Security-Policy" content="require-trusted-types-for 'script'; style-src 'none'">`;
  fs.writeFileSync(
    file,
    `<!doctype html>${policy}<body><script src="${pathToFileURL(builtFile("replay.js")).href}"></script>`,
  );
  const tab = await context.page(deadline);
  await navigate(tab, pathToFileURL(file).href, deadline);
  const run = (js: string, args?: unknown) => evaluate(tab, js, args, deadline);
  return {
    run,
    load: (trace) => run("globalThis.trace = args; 0", trace),
    show: (page: number) => run("globalThis.shown = await showTracePage(trace, trace.pages[args]); 0", page),
    picture: async () => (await screenshot(tab, { mode: "viewport" }, deadline)).png,
  };
}

export function differentPixels(live: Buffer, replayed: Buffer) {
  const [a, b] = [PNG.sync.read(live), PNG.sync.read(replayed)];
  const diff = new PNG({ width: a.width, height: a.height });
  return { count: pixelmatch(a.data, b.data, diff.data, a.width, a.height, { threshold: 0.05 }), diff };
}
