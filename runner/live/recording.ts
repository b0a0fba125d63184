import { type ErrorData, SnaprefError } from "../../base/index.ts";
import type { ElementHandle } from "../../browser/index.ts";
import type { Call } from "../../dsl/index.ts";

export class LiveRecording {
  steps: string[] = [];
  declare recorder: {
    check(kind: string, e: ElementHandle): Promise<void>;
    undo(): void;
    perform(s: object): Promise<void>;
  };
  static start(_call: Call, _place: object, _onChange: (error?: ErrorData) => void): Promise<LiveRecording> {
    return Promise.reject(new SnaprefError("usage", "recording is not available"));
  }
  async end(): Promise<void> {}
}
