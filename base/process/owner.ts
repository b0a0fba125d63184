import { readFileSync, readlinkSync } from "node:fs";
import os from "node:os";
import { errorCode } from "../errors.ts";

/** Identifies a process, so that another one can tell later whether it is still running. */
export interface Owner {
  pid: number;
  /** The machine or container that `pid` belongs to. Several of them may share a folder. */
  host: string;
  /** On Linux, when it started, which tells it from a later process with the same id. */
  started?: string;
}

function thisHost(): string {
  try {
    return `${os.hostname()} ${readlinkSync("/proc/self/ns/pid")}`;
  } catch {
    // A Mac's host name changes with its network.
    return process.platform === "darwin" ? "darwin" : os.hostname();
  }
}

function linuxStatus(pid: number): { state?: string; started?: string } {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { state: fields[0], started: fields[19] };
  } catch {
    return {};
  }
}

export function ownerOf(pid: number = process.pid): Owner {
  return { pid, host: thisHost(), started: linuxStatus(pid).started };
}

/** `unknown` when the owner belongs to another machine or container. */
export function ownerState(owner: Owner): "running" | "ended" | "unknown" {
  if (owner.host !== thisHost() || !(owner.pid > 0)) return "unknown";
  try {
    process.kill(owner.pid, 0);
  } catch (error) {
    if (errorCode(error) !== "EPERM") return "ended";
  }
  const { state, started } = linuxStatus(owner.pid);
  return state === "Z" || (started !== undefined && started !== owner.started) ? "ended" : "running";
}
