import { type Command, InvalidArgumentError } from "commander";
import { withWarmPool } from "../../runner/index.ts";
import { serveUi } from "../../ui/index.ts";
import { exitSoon, listenForInterrupts } from "../interrupts.ts";
import { openInBrowser } from "../open-in-browser.ts";
import { addRunFlags } from "../options/run.ts";
import { printJson, printLine, printNotice } from "../output.ts";

interface UiFlags {
  port?: number;
  open: boolean;
  json?: boolean;
}

function readPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError("Give a whole number up to 65535.");
}

async function announce(url: string, { open, json }: UiFlags): Promise<void> {
  if (json) printJson({ url });
  else printLine(url);
  const obstacle = open ? await openInBrowser(url) : undefined;
  const { port } = new URL(url);
  const tunnel = `From another machine, forward its port first: ssh -L ${port}:127.0.0.1:${port} HOST`;
  if (obstacle) printNotice(`${obstacle}, so open that address yourself. ${tunnel}`);
  printNotice("snapref ui is running. Press Ctrl-C to stop it.");
}

export function define(command: Command): void {
  command
    .argument("[paths...]", "playbooks, or folders of them (default: playbooks)")
    .option("--port <n>", "listen on this port of 127.0.0.1 (default: a free one)", readPort)
    .option("--no-open", "only print the address, and open no browser");
  const readFlags = addRunFlags(command, [
    "baseUrl",
    "workers",
    "vars",
    "timeoutScale",
    "project",
    "grep",
    "tag",
    "browser",
    "runtime",
    "connect",
  ]);
  command.action(async (paths: string[], flags: UiFlags) => {
    const run = { ...readFlags(), paths };
    const onReady = (url: string): void => void announce(url, flags);
    await withWarmPool({ ...run, signal: listenForInterrupts() }, (pool, stop) =>
      serveUi({ run, port: flags.port, onReady }, pool, stop),
    ).finally(exitSoon);
  });
}
