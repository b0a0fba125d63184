import { type ErrorData, SnaprefError } from "../../base/index.ts";
import type { Call } from "../../dsl/index.ts";
import { type JournalData, RecordedFile, Recorder, stepText } from "../../sessions/index.ts";

/** Adds what is done in a paused test's page to the end of that test. */
export class LiveRecording {
  /** Each step so far, as it is written. */
  steps: string[] = [];
  recorder!: Recorder;
  readonly #file: RecordedFile;

  private constructor(file: RecordedFile) {
    this.#file = file;
  }

  /** `onChange` is told why the file could not be written, if it could not. The next change tries again. */
  static async start(
    { session }: Call,
    { file, line }: { file: string; line?: number },
    onChange: (error?: ErrorData) => void,
  ): Promise<LiveRecording> {
    const recording = new LiveRecording(
      new RecordedFile(file, { append: true, line, limits: session.settings.limits }),
    );
    recording.recorder = await Recorder.start(session, {
      toolbar: false,
      onChange: (recorded) => onChange(recording.#write(recorded)),
      onLost: (error) => onChange(error.toData()),
    });
    onChange();
    return recording;
  }

  /** Returns the environment variables that the recorded secrets are read from. */
  async end(): Promise<string[]> {
    const recorded = await this.recorder.stop();
    const error = this.#write(recorded);
    if (!error) return recorded.secrets.map(({ env }) => env);
    throw SnaprefError.fromData({ ...error, hint: `add the recorded steps yourself:\n${this.steps.join("\n")}` });
  }

  #write(recorded: JournalData): ErrorData | undefined {
    this.steps = recorded.steps.map((step) => stepText({ ...step, note: undefined }).trimEnd());
    try {
      this.#file.write(recorded);
      return undefined;
    } catch (thrown) {
      return SnaprefError.from(thrown).toData();
    }
  }
}
