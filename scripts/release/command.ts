// What the release scripts share: running a program, and ending with a plain message.
import { spawnSync } from "node:child_process";
import { messageOf } from "../../base/errors.ts";

/** Runs a program to its end and returns its output. */
export function output(program: string, args: string[], cwd: string, env: NodeJS.ProcessEnv = {}): string {
  const options = { cwd, env: { ...process.env, ...env }, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  const { status, error, stdout, stderr } = spawnSync(program, args, options);
  if (status === 0) return stdout;
  throw new Error(
    `${[program, ...args].join(" ")} failed:\n${error?.message ?? (stdout + stderr).trim().slice(-3000)}`,
  );
}

/** The npm that started this script, which needs no shell on Windows. It is never allowed to use the network. */
export function npm(args: string[], cwd: string, env: NodeJS.ProcessEnv = {}): string {
  const cli = process.env.npm_execpath;
  const offline = {
    npm_config_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
    ...env,
  };
  return cli ? output(process.execPath, [cli, ...args], cwd, offline) : output("npm", args, cwd, offline);
}

export function runScript(work: () => string): void {
  try {
    console.log(work());
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
