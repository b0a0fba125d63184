// Puts a release's files into a folder: all of them or none, and nothing else there is touched.
import fs from "node:fs";
import path from "node:path";
import { messageOf } from "../../base/errors.ts";
import { isInside } from "../../base/files/files.ts";

const entryAt = (file: string): fs.Stats | undefined => fs.lstatSync(file, { throwIfNoEntry: false });

/** With the links among its parents followed. It need not exist yet. */
function realPlace(folder: string): string {
  if (fs.existsSync(folder) || folder === path.dirname(folder)) return fs.realpathSync.native(folder);
  return path.join(realPlace(path.dirname(folder)), path.basename(folder));
}

/** The real path of `given`, unless a release may not go there. Writes nothing. */
export function checkDestination(given: string, checkout: string): string {
  const refuse = (why: string): never => {
    throw new Error(`cannot release into ${given}: ${why}. Name a folder that is for releases`);
  };
  const entry = entryAt(path.resolve(given));
  if (entry?.isSymbolicLink()) refuse("it is a link");
  if (entry && !entry.isDirectory()) refuse("it is not a folder");
  const [folder, source] = [realPlace(path.resolve(given)), realPlace(checkout)];
  if (folder === path.parse(folder).root) refuse("it is the root of the file system");
  if (isInside(folder, source)) refuse(folder === source ? "it is the checkout" : "the checkout is inside it");
  return folder;
}

/** The files are staged beside `folder`, so that each move is a rename on one disk. `rename` is for tests of failure. */
export function swapIn(folder: string, files: Record<string, Buffer | string>, rename = fs.renameSync): void {
  const names = Object.keys(files);
  const obstacle = names.map((name) => path.join(folder, name)).find((file) => entryAt(file)?.isFile() === false);
  if (obstacle) throw new Error(`cannot replace ${obstacle}: it is not a plain file`);

  fs.mkdirSync(folder, { recursive: true });
  const stage = fs.mkdtempSync(`${folder}.staged-`);
  const moves: [from: string, to: string][] = [];
  const move = (from: string, to: string): void => {
    rename(from, to);
    moves.push([from, to]);
  };
  const removeStage = (): void => fs.rmSync(stage, { recursive: true, force: true });
  try {
    for (const part of ["new", "previous"]) fs.mkdirSync(path.join(stage, part));
    for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(stage, "new", name), content);
    // All the old ones go first, so that even a kill leaves no mixture of two releases.
    for (const name of names.filter((each) => entryAt(path.join(folder, each))))
      move(path.join(folder, name), path.join(stage, "previous", name));
    for (const name of names) move(path.join(stage, "new", name), path.join(folder, name));
  } catch (error) {
    try {
      for (const [from, to] of moves.reverse()) rename(to, from);
    } catch (second) {
      const lines = [
        `cannot release into ${folder}: ${messageOf(error)}`,
        `and it could not be put back as it was: ${messageOf(second)}`,
        `the files that are not in it are kept in ${stage}, under new and previous`,
      ];
      throw new Error(lines.join("\n"), { cause: second });
    }
    removeStage();
    throw new Error(`cannot release into ${folder}, which is as it was: ${messageOf(error)}`, { cause: error });
  }
  removeStage();
}
