import { describeError, errorCode, EXIT, exitCodeOf, shownPath, SnaprefError } from "../base/index.ts";

export { EXIT, exitCodeOf };

export function printLine(text = ""): void {
  process.stdout.write(`${text}\n`);
}

/** Indented for a person at a terminal, on one line for a program. */
export function printJson(value: unknown): void {
  printLine(JSON.stringify(value, undefined, process.stdout.isTTY ? 2 : undefined));
}

export function printWarning(text: string): void {
  process.stderr.write(`snapref: warning: ${withoutControlCharacters(text)}\n`);
}

export function printNotice(text: string): void {
  process.stderr.write(`snapref: ${withoutControlCharacters(text)}\n`);
}

/** Writes `snapref: CLASS: message` with its place and hint to stderr, and sets the exit code. */
export function reportError(thrown: unknown): void {
  const error = SnaprefError.from(thrown);
  const { position } = error.details;
  const place = position ? `${shownPath(process.cwd(), position.file)}:${position.line}:${position.column}: ` : "";
  const lines = [`snapref: ${error.errorClass}: ${place}${describeError(error.toData())}`];
  if (error.errorClass === "internal" && error.cause instanceof Error) {
    lines.push(
      process.env.SNAPREF_DEBUG
        ? String(error.cause.stack)
        : "hint: this is a bug in snapref; SNAPREF_DEBUG=1 shows where",
    );
  }
  process.stderr.write(`${withoutControlCharacters(lines.join("\n"))}\n`);
  process.exitCode = exitCodeOf(error);
}

/** Errors quote pages and files, whose text must not steer the terminal. */
function withoutControlCharacters(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** When the reader goes away (`snapref run | head`), the command still finishes its work and keeps its exit code. */
export function ignoreClosedOutput(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      if (!["EPIPE", "EIO", "EOF", "ECONNRESET", "ERR_STREAM_DESTROYED"].includes(errorCode(error) ?? "")) throw error;
    });
  }
}
