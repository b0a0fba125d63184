// A browser's pipe belongs to the main thread. A worker reaches it through a message port.
import { Duplex } from "node:stream";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import type { LaunchedBrowser } from "../../project/index.ts";

/** Ending either side closes both. */
export function streamOver(port: MessagePort): Duplex {
  const stream = new Duplex({
    read() {},
    write(chunk: Buffer, _, done) {
      // A small buffer is a view of a larger one, which would be sent whole.
      port.postMessage(new Uint8Array(chunk));
      done();
    },
    final(done) {
      port.close();
      done();
    },
  });
  port.on("message", (chunk: Uint8Array) => stream.push(chunk)).on("close", () => stream.destroy());
  return stream;
}

/** The port to send to the worker. The browser ends when that closes, so it serves one connection. */
export function relayOf({ pipe, exited }: LaunchedBrowser): MessagePort {
  const { port1, port2 } = new MessageChannel();
  const stream = streamOver(port1).on("close", () => pipe.input.end());
  pipe.output.pipe(stream).pipe(pipe.input);
  void exited.then(() => port1.close());
  return port2;
}
