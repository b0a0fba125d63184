import type { Command } from "commander";

export interface CommandEntry {
  name: string;
  summary: string;
  /**
   * The command's file. `define` adds its arguments, options and action. An action ends by returning, by setting
   * `process.exitCode`, or by throwing a SnaprefError.
   */
  load: () => Promise<{ define: (command: Command) => void }>;
}

/** Every command, under its heading in the help. Only the one that is called is loaded. */
export const COMMANDS: Record<string, CommandEntry[]> = {
  "Tests:": [],
  "Named sessions:": [],
  "Agents:": [],
  "Browsers:": [
    { name: "doctor", summary: "Say which browser would be launched", load: () => import("./commands/doctor.ts") },
  ],
};
