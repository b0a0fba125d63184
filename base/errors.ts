const ERROR_CLASSES = [
  "usage",
  "policy",
  "assertion",
  "selector",
  "transport",
  "timeout",
  "product",
  "internal",
] as const;
export type ErrorClass = (typeof ERROR_CLASSES)[number];

/** A place in a user's file. `file` is absolute; lines and columns count from 1. */
export interface SourcePosition {
  file: string;
  line: number;
  column: number;
  /** The text of that line, so that an error can be shown without reading the file again. */
  source?: string;
}

/** Something that is probably a slip, though it may be meant. */
export interface Warning {
  message: string;
  position?: SourcePosition;
}

/** The element that a target which finds nothing probably means, going by what it found in the last passing run. */
export interface Meant {
  /** A target that finds it, as a playbook would have it. */
  target: string;
  why: string;
  /** Why `snapref fix` will not try it. */
  doubt?: string;
}

export interface ErrorDetails {
  position?: SourcePosition;
  /** The includes or calls that led to `position`, innermost first. */
  trace?: (SourcePosition & { name?: string })[];
  /** The matcher or check that did not hold, such as `equals`. */
  mode?: string;
  expected?: string;
  actual?: string;
  /** What the step was waiting for when its time ran out. */
  waitedFor?: string;
  /** The elements that matched, or nearly did, one line each. */
  candidates?: string[];
  meant?: Meant;
  /** How to fix it. */
  hint?: string;
  /** The machine is at fault (no browser, no ffmpeg, a full disk), whatever the playbooks say: exit code 3. */
  environment?: true;
}

/** An error as plain data, for reports and for crossing threads and sockets. */
export interface ErrorData extends ErrorDetails {
  class: ErrorClass;
  message: string;
}

/** The one error shape of the program. */
export class SnaprefError extends Error {
  override readonly name: string = "SnaprefError";
  readonly errorClass: ErrorClass;
  readonly details: ErrorDetails;

  constructor(errorClass: ErrorClass, message: string, details: ErrorDetails = {}) {
    super(message);
    this.errorClass = errorClass;
    this.details = details;
  }

  /** Anything thrown that is not a SnaprefError is our own bug. */
  static from(thrown: unknown): SnaprefError {
    if (thrown instanceof SnaprefError) return thrown;
    const error = new SnaprefError("internal", messageOf(thrown));
    error.cause = thrown;
    return error;
  }

  static fromData({ class: errorClass, message, ...details }: ErrorData): SnaprefError {
    return new SnaprefError(errorClass, message, details);
  }

  toData(): ErrorData {
    return { class: this.errorClass, message: this.message, ...this.details };
  }
}

/** An error with `environment` set. Test for that detail, since the class is lost in another thread or process. */
export class EnvironmentError extends SnaprefError {
  constructor(message: string, hint?: string) {
    super("transport", message, { hint, environment: true });
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function errorCode(thrown: unknown): string | undefined {
  return thrown instanceof Error && "code" in thrown && typeof thrown.code === "string" ? thrown.code : undefined;
}

export function meantLines({ target, why, doubt }: Meant): string[] {
  return [`${target} is meant`, why, doubt ? `\`snapref fix\` will not try it: ${doubt}` : "`snapref fix` can try it"];
}

/** The whole error as plain lines, for places that hold one text: receipts, stderr and tool replies. */
export function describeError(error: Omit<ErrorData, "class">): string {
  const labelled = (label: string, value: string | undefined): string[] =>
    value === undefined ? [] : [`${label}: ${value}`];
  return [
    error.message,
    ...(error.candidates ?? []).map((candidate) => `  ${candidate}`),
    ...labelled("expected", error.expected),
    ...labelled("actual", error.actual),
    ...labelled("waited for", error.waitedFor),
    ...labelled("probably", error.meant && meantLines(error.meant).join("\n  ")),
    ...labelled("hint", error.hint),
  ].join("\n");
}
