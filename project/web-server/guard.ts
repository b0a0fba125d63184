// A process between the runner and the application's server. The runner holds its stdin, which closes however the
// runner ends, SIGKILL included; the guard then ends the server and everything the server started.
import { spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { signalProcess } from "../../base/index.ts";

const POLITE_MS = 2000;
const WINDOWS = process.platform === "win32";

interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
}

function readProcess(pid: string): string {
  try {
    return `${pid} ${readFileSync(`/proc/${pid}/stat`, "utf8").replace(/^.*\) /s, "")}`;
  } catch {
    return "";
  }
}

function livingProcesses(): ProcessEntry[] {
  const lines =
    process.platform === "linux"
      ? readdirSync("/proc")
          .filter((name) => /^\d+$/.test(name))
          .map(readProcess)
      : spawnSync("ps", ["-Ao", "pid=,state=,ppid=,pgid="], { encoding: "utf8" }).stdout.split("\n");
  return lines
    .map((line) => line.trim().split(/\s+/))
    .filter(([, state]) => state && !state.startsWith("Z"))
    .map(([pid, , parent, group]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group) }));
}

/** Adds the process groups that the server's children have started. Returns whether any group still has a process. */
function followGroups(groups: Set<number>): boolean {
  const all = livingProcesses();
  const family = new Set(all.filter(({ group }) => groups.has(group)));
  for (const member of family) {
    groups.add(member.group);
    for (const other of all) if (other.parent === member.pid) family.add(other);
  }
  return family.size > 0;
}

function signalGroups(groups: Set<number>, signal: NodeJS.Signals): void {
  for (const group of groups) signalProcess(group, signal, "group");
}

async function endTree(root: number): Promise<void> {
  if (WINDOWS) return void spawnSync("taskkill", ["/pid", String(root), "/t", "/f"], { windowsHide: true });
  const groups = new Set([root]);
  followGroups(groups);
  signalGroups(groups, "SIGTERM");
  const giveUpAt = performance.now() + POLITE_MS;
  while (followGroups(groups) && performance.now() < giveUpAt) await sleep(20);
  signalGroups(groups, "SIGKILL");
}

const server = spawn(process.argv[2] ?? "", {
  shell: true,
  detached: !WINDOWS,
  windowsHide: true,
  stdio: ["ignore", "inherit", "inherit"],
});
let ending: Promise<void> | undefined;
function end(code: number): void {
  ending ??= (server.pid ? endTree(server.pid) : Promise.resolve()).finally(() => process.exit(code));
}

server.on("error", (error) => {
  console.error(error.message);
  end(1);
});
// A command that exits with 0 may have left its server running in the background.
server.on("exit", (code) => code === 0 || end(code ?? 1));
process.stdin.on("close", () => end(0)).resume();
process.on("SIGTERM", () => end(0));
