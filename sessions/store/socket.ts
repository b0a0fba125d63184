// A session's socket: where it lies, and the JSON lines that cross it.
import { mkdtempSync, rmdirSync, rmSync } from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { ensureHomeFolder, fileError } from "../../base/index.ts";

/** macOS allows a socket's path 104 bytes, and Linux 108. */
const LONGEST_FOLDER_BYTES = 75;
const FOLDER_PREFIX = ".snapref-";
const SOCKET_NAME = "socket";

/** A new address that only this user can use: a socket in a folder of mode 0700, or on Windows a named pipe. */
export function newSocketPath(): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\snapref-${crypto.randomUUID()}`;
  const candidates = [ensureHomeFolder("sessions"), os.tmpdir()];
  const parent = candidates.find((folder) => Buffer.byteLength(folder) <= LONGEST_FOLDER_BYTES) ?? "/tmp";
  try {
    return path.join(mkdtempSync(path.join(parent, FOLDER_PREFIX)), SOCKET_NAME);
  } catch (error) {
    throw fileError("create a socket in", parent, error);
  }
}

export function removeSocket(socket: string): void {
  if (path.basename(socket) !== SOCKET_NAME || !path.basename(path.dirname(socket)).startsWith(FOLDER_PREFIX)) return;
  try {
    rmSync(socket, { force: true });
    rmdirSync(path.dirname(socket));
  } catch {
    // Gone already.
  }
}

export function isListening(socket: string): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = net.connect(socket, () => {
      resolve(true);
      probe.destroy();
    });
    probe.on("error", () => resolve(false));
  });
}

export function sendMessage(socket: net.Socket, message: unknown): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** Calls `listener` for each line. A line that is not JSON ends the connection. */
export function onMessage(socket: net.Socket, listener: (message: unknown) => void): void {
  let unfinished = "";
  socket.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = unfinished + (lines[0] ?? "");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      let message: unknown;
      try {
        message = JSON.parse(line);
      } catch {
        return void socket.destroy();
      }
      listener(message);
    }
  });
}
