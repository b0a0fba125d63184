// Checks what `npm pack` would put into the package.
import { PACKAGE_ROOT } from "../base/package.ts";
import { runScript } from "./release/command.ts";
import { packChecked } from "./release/contents.ts";

runScript(() => {
  const { filename, files } = packChecked(PACKAGE_ROOT, ["--dry-run"]);
  return `${filename}: ${files} files, all in order`;
});
