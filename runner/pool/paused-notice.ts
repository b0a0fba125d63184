import type { ErrorData } from "../../base/index.ts";
import { colorsFor, formatErrors, printable } from "../../reporters/index.ts";

/** Says why a test is paused, and how to look at it and to go on. */
export function printPaused(test: string, session: string, error: ErrorData | undefined): void {
  const colors = colorsFor(process.stdout);
  const lines = [
    "",
    `${colors.bold(colors.inverse(colors.yellow(" PAUSED ")))} ${printable(test, 150)}`,
    "",
    formatErrors(error ? [error] : [], process.cwd()).trimEnd(),
    "",
    `  ${colors.dim("look ")}  snapref exec ${session} snapshot --format text`,
    `  ${colors.dim("go on")}  snapref close ${session}`,
    "",
  ];
  process.stdout.write(`${lines.join("\n")}\n`);
}
