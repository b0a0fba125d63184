import readline from "node:readline";

export interface Keyboard {
  /** Reads one line. Undefined when it is cancelled with Escape. */
  ask(prompt: string): Promise<string | undefined>;
  close(): void;
}

/** Reports single key presses, such as `a` or `return`. Undefined when there is no terminal to read. */
export function listenToKeys(onKey: (name: string) => void): Keyboard | undefined {
  const { stdin, stdout } = process;
  if (!stdin.isTTY) return undefined;
  let cancelQuestion: (() => void) | undefined;

  function onKeypress(_: string, key: readline.Key): void {
    const isInterrupt = key.ctrl && key.name === "c";
    if (cancelQuestion) return isInterrupt || key.name === "escape" ? cancelQuestion() : undefined;
    // A terminal in raw mode sends Ctrl-C as a key, and no signal.
    if (isInterrupt) process.emit("SIGINT", "SIGINT");
    else if (!key.ctrl) onKey(key.name ?? key.sequence ?? "");
  }
  readline.emitKeypressEvents(stdin);
  stdin.setRawMode(true).on("keypress", onKeypress).resume();

  return {
    async ask(prompt) {
      const line = readline.createInterface({ input: stdin, output: stdout });
      const answer = await new Promise<string | undefined>((resolve) => {
        cancelQuestion = () => resolve(undefined);
        line.on("close", cancelQuestion).question(prompt, resolve);
      });
      line.close();
      cancelQuestion = undefined;
      if (answer === undefined) stdout.write("\n");
      stdin.setRawMode(true).resume();
      return answer?.trim();
    },
    close() {
      cancelQuestion?.();
      stdin.off("keypress", onKeypress).setRawMode(false).pause();
    },
  };
}
