// What the session commands share.
import { recordEvents, SnaprefError } from "../base/index.ts";
import { isSessionName } from "../sessions/index.ts";
import { reportError } from "./output.ts";

/** What a command may add to its telemetry line. */
export interface CommandNotes {
  session?: string;
  operation?: string;
  /** The failure of a step, which the command has reported itself. */
  failure?: SnaprefError;
  /** Keeps an error's message out of the line, because it may quote typed text. */
  isPrivate?: boolean;
}

/** Runs a command's work and writes its one `browser.command` line, however it ends. */
export async function logged(
  command: string,
  notes: CommandNotes,
  work: (notes: CommandNotes) => Promise<void>,
): Promise<void> {
  const began = performance.now();
  await work(notes).catch((thrown: unknown) => {
    notes.failure = SnaprefError.from(thrown);
    reportError(thrown);
  });
  const { session, operation, failure, isPrivate } = notes;
  const [exit_code, error_class] = [Number(process.exitCode ?? 0), failure?.errorClass];
  const duration_ms = Math.round(performance.now() - began);
  recordEvents([
    {
      kind: "browser.command",
      session: session !== undefined && isSessionName(session) ? session : undefined,
      error: isPrivate ? undefined : failure?.message,
      error_class,
      command: { command, operation, exit_code, ok: exit_code === 0, duration_ms, error_class },
    },
  ]);
}
