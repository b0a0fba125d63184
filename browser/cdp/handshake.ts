// How Chrome shows that it has started. This is loaded before the rest of the program, so it imports nothing.
import type { Readable, Writable } from "node:stream";

/** The first answer on the pipe shows that the browser is up. The pipe is left clean for its next reader. */
export function askVersion(input: Writable, output: Readable): Promise<string> {
  input.write('{"id":0,"method":"Browser.getVersion"}\0');
  return new Promise((resolve) => {
    let reply = "";
    output.on("readable", function read(): void {
      reply += (output.read() as Buffer | null)?.toString() ?? "";
      if (!reply.includes("\0")) return;
      output.off("readable", read);
      resolve(/"product":"[^"/]*\/([^"]+)"/.exec(reply)?.[1] ?? "unknown");
    });
  });
}
