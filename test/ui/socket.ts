// Speaks to `snapref ui` as its page does.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { WebSocket } from "ws";
import type {
  Activity,
  CommandName,
  Details,
  RequestOf,
  ResultOf,
  Standing,
  Suite,
  ToPage,
} from "../../ui/protocol.ts";
import type { LiveInput, LiveState } from "../../runner/live/protocol.ts";
import { type CliOptions, startSnapref } from "../support/cli.ts";

export async function startUi(args: string[], options: CliOptions) {
  const server = startSnapref(["ui", "--no-open", ...args], options);
  await server.printed(/snapref ui is running/);
  const url = server.seen.stdout.trim();
  const stop = () => (server.child.kill("SIGINT"), server.done);
  return { ...server, url, stop };
}

/** A step that is to fail has a millisecond, so that no test waits for it. This gives it time to pass once it is mended. */
export function givePatience(folder: string, file: string): void {
  const place = path.join(folder, file);
  fs.writeFileSync(place, fs.readFileSync(place, "utf8").replace("timeout: 1ms", "timeout: 60s"));
}

export async function connect(url: string) {
  const socket = new WebSocket(`${url.replace("http", "ws")}socket`);
  const now = {
    suite: undefined as unknown as Suite,
    standings: {} as Record<string, Standing>,
    activity: undefined as unknown as Activity,
    details: undefined as unknown as Details,
    live: undefined as LiveState | undefined,
    picture: undefined as string | undefined,
    /** All that was sent, apart from pictures. */
    heard: "",
  };
  const waiting = new Map<number, (answer: Extract<ToPage, { type: "answer" }>) => void>();
  socket.on("error", () => {});
  socket.on("message", (data: Buffer) => {
    const message = JSON.parse(data.toString()) as ToPage;
    if (message.type === "picture") now.picture = message.jpeg;
    else now.heard += data.toString();
    if (message.type === "answer") waiting.get(message.id)?.(message);
    if (message.type === "suite") now.suite = message.suite;
    if (message.type === "standings") Object.assign(now.standings, message.standings);
    if (message.type === "activity") now.activity = message.activity;
    if (message.type === "details") now.details = message.details;
    if (message.type === "live") now.live = message.state;
  });
  await once(socket, "open");

  function ask<Name extends CommandName>(command: Name, request?: RequestOf<Name>) {
    const id = waiting.size + 1;
    socket.send(JSON.stringify({ id, command, request }));
    return new Promise<ResultOf<Name>>((resolve, reject) =>
      waiting.set(id, ({ result, error }) =>
        error ? reject(new Error(`${error.message}\n${error.hint}`)) : resolve(result as ResultOf<Name>),
      ),
    );
  }
  const idle = () => expect.poll(() => now.activity.run).toBeUndefined();
  const doing = (id: string, what: Standing["doing"]) => expect.poll(() => now.standings[id]?.doing).toBe(what);
  async function runToPause(id: string) {
    await ask("show", { id });
    await ask("run", { ids: [id] });
    await doing(id, "paused");
    // The details come in a message of their own.
    await expect.poll(() => now.details.pause).toBeDefined();
  }
  async function middleOf(target: string) {
    const { boxes } = await ask("match", { target, reveal: true });
    expect(boxes, target).toHaveLength(1);
    const { x, y, width, height } = boxes[0]!;
    return { x: x + width / 2, y: y + height / 2 };
  }
  async function click(target: string, times = 1) {
    const at = await middleOf(target);
    const presses = Array.from({ length: times }, (_, index) =>
      (["down", "up"] as const).map((type) => ({ type, ...at, button: "left" as const, clicks: index + 1 })),
    );
    await ask("input", [{ type: "move", ...at }, ...presses.flat()]);
  }
  const type = (text: string) =>
    ask(
      "input",
      Array.from(text).flatMap((key) =>
        (["keydown", "keyup"] as const).map((type): LiveInput => ({ type, key, code: "", keyCode: 0, location: 0 })),
      ),
    );
  await ask("show", {});
  return { socket, now, ask, idle, doing, runToPause, middleOf, click, type };
}
