import { EXIT } from "./output.ts";

/**
 * For how long a signal counts as a copy of the first one. GNU `timeout` signals its child and then the child's group,
 * and npm passes on a Ctrl-C that the terminal has already delivered. Only Ctrl-C is repeated quickly on purpose.
 */
const ECHO_MS = { SIGINT: process.env.npm_command ? 250 : 10, SIGTERM: 1000, SIGHUP: 1000 };

/** Aborted by the first Ctrl-C or SIGTERM. A second one ends the process at once. */
export function listenForInterrupts(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  for (const [signal, echoMs] of Object.entries(ECHO_MS)) {
    process.on(signal, () => {
      if (firstAt !== undefined && performance.now() - firstAt >= echoMs) process.exit(EXIT.interrupted);
      controller.abort();
      firstAt ??= performance.now();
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
