import { addressOf, keepingRecent, type Run, unpackTrace } from "../../../reporters/html/page/index.ts";

const traceAt = keepingRecent(async (address) => {
  const answer = await fetch(address).catch(() => undefined);
  if (!answer?.ok) throw new Error("The trace cannot be fetched. Run the test again for a new one.");
  const packed = await answer.blob();
  return unpackTrace(address, () => packed);
});

/** How the report's components reach the files of a run, which the server offers below `folder`. */
export function runAt(root: string, folder: string | undefined): Run {
  const linkTo = (path: string): string | undefined => (folder === undefined ? undefined : addressOf(folder, path));
  return { root, linkTo, pictureAt: linkTo, traceAt: (path) => traceAt(linkTo(path) ?? "") };
}
