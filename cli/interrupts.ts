import { EXIT } from "./output.ts";

/** npm and npx pass on a Ctrl-C that the terminal has already delivered, so under them one press arrives twice. */
const ECHO_MS = process.env.npm_command ? 250 : 0;

/** Aborted by the first Ctrl-C or SIGTERM. The second ends the process at once. */
export function listenForInterrupts(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      if (firstAt !== undefined && performance.now() - firstAt >= ECHO_MS) process.exit(EXIT.interrupted);
      firstAt ??= performance.now();
      controller.abort();
    });
  }
  return controller.signal;
}

/** A config or a verb may have left a timer or a socket open, which must not keep a finished command alive. */
export function exitSoon(): void {
  const drained = (stream: NodeJS.WriteStream): Promise<unknown> => new Promise((resolve) => stream.write("", resolve));
  // After the caller has had its turn to report an error.
  setImmediate(() => void Promise.all([process.stdout, process.stderr].map(drained)).then(() => process.exit()));
}
