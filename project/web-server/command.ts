import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import {
  builtFile,
  cut,
  type Deadline,
  EnvironmentError,
  errorCode,
  formatDuration,
  isCi,
  isSecretName,
  messageOf,
  parseDuration,
  poll,
  Redactor,
  SnaprefError,
  Unmet,
} from "../../base/index.ts";
import { scaled } from "../../dsl/index.ts";
import type { CommandServer, Config } from "../config/types.ts";
import type { WebServer } from "./start.ts";

const POLL_MS = 40;
/** A longer silence would look like a hang. */
const NOTICE_MS = 3000;
const KEPT_OUTPUT = 64 * 1024;
const SHOWN_LINES = 20;

type Wanted = CommandServer & Pick<Config, "timeoutScale"> & { headers?: Record<string, string> };

/** Why `url` is not ready, or undefined when it is. Only the status is read, so any certificate will do. */
async function whyNotReady({ url, headers }: Wanted, signal: AbortSignal): Promise<string | undefined> {
  const { get } = url.startsWith("https:") ? await import("node:https") : await import("node:http");
  return new Promise((resolve) => {
    get(url, { headers, signal, agent: false, rejectUnauthorized: false }, (response) => {
      response.destroy();
      resolve((response.statusCode ?? 500) < 500 ? undefined : `status ${response.statusCode}`);
    }).on("error", (error) => resolve(errorCode(error) ?? messageOf(error)));
  });
}

function lastLines(output: string, env: NodeJS.ProcessEnv, redactor: Redactor): string {
  for (const [name, value] of Object.entries(env)) {
    if (value && name !== "PWD" && isSecretName(name)) redactor.add(value);
  }
  const lines = redactor.text(stripVTControlCharacters(output)).split(/[\r\n]+/);
  // The first line of a full buffer may begin in the middle of a secret.
  const whole = lines.slice(output.length < KEPT_OUTPUT ? 0 : 1).filter((line) => line.trim());
  return whole
    .slice(-SHOWN_LINES)
    .map((line) => `\n  | ${cut(line, 300)}`)
    .join("");
}

/** Starts the application's own server, and waits until its URL answers. */
export async function startCommand(app: Wanted, run: Deadline, redactor: Redactor): Promise<WebServer> {
  const timeoutMs = scaled(parseDuration(app.timeout ?? "60s"), app);
  const shownUrl = new Redactor().url(app.url);
  if ((await whyNotReady(app, AbortSignal.any([run.signal, AbortSignal.timeout(2000)]))) === undefined) {
    if (app.reuseExisting ?? !isCi()) return { url: app.url, reused: true, stop: async () => {} };
    throw new EnvironmentError(
      `something already answers at ${shownUrl}`,
      "stop it, or set webServer.reuseExisting to test against it",
    );
  }
  if (app.cwd && !existsSync(app.cwd)) throw new EnvironmentError(`the webServer cwd ${app.cwd} does not exist`);

  const env = { ...process.env, ...app.env };
  // Detached, so that Ctrl-C in a terminal leaves the application up for teardown steps.
  const guard = spawn(process.execPath, [builtFile("web-server-guard.js"), app.command], {
    cwd: app.cwd,
    env,
    detached: true,
    windowsHide: true,
  });
  let output = "";
  for (const stream of [guard.stdout, guard.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));
  }
  const ended = new Promise<string>((resolve) => {
    guard.on("error", (error) => resolve(`could not be started: ${error.message}`));
    guard.on("exit", (code) => resolve(`exited with code ${code} before ${shownUrl} answered`));
  });
  const stop = async (): Promise<void> => {
    guard.stdin.destroy();
    await ended;
    guard.stdout.destroy();
    guard.stderr.destroy();
  };
  const command = `the webServer command \`${redactor.text(app.command)}\``;
  const crash = (): string | undefined =>
    guard.exitCode ? `${command} exited with code ${guard.exitCode}${lastLines(output, env, redactor)}` : undefined;

  const notice = setTimeout(() => process.stderr.write(`Waiting for ${command} to answer at ${shownUrl}\n`), NOTICE_MS);
  const deadline = run.child(timeoutMs);
  const { signal } = deadline;
  let lastAnswer: string | undefined = "no reply";
  let problem: string;
  try {
    const notReady = new Unmet(() => new SnaprefError("timeout", "the application did not answer"));
    const answered = poll(deadline, shownUrl, { pausesMs: [POLL_MS] }, async () => {
      const answer = await whyNotReady(
        app,
        AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(deadline.remainingMs) + 1)]),
      );
      if (answer === undefined) return undefined;
      if (!deadline.isUp) lastAnswer = answer;
      return notReady;
    });
    const ending = await Promise.race([answered, ended]);
    if (ending === undefined) return { url: app.url, stop, crash };
    problem = ending;
  } catch {
    problem = `did not answer at ${shownUrl} within ${formatDuration(timeoutMs)} (${lastAnswer})`;
  } finally {
    clearTimeout(notice);
    // Ends the polling too, when the command has exited first.
    deadline.abort(new SnaprefError("timeout", "the wait for the application is over"));
  }
  await stop();
  run.throwIfEnded();
  throw new EnvironmentError(
    `${command} ${problem}${lastLines(output, env, redactor)}`,
    "run the command by hand, and check webServer.url and webServer.timeout",
  );
}
