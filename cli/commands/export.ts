import type { Command } from "commander";
import { callSession, exportSession, type SessionLine } from "../../sessions/index.ts";
import { count } from "../../base/index.ts";
import { EXIT, printJson, printLine, reportError } from "../output.ts";
import { logged, OWN_GRANTS } from "../session-command.ts";

export function define(command: Command): void {
  command
    .argument("<name>", "the session")
    .option("--verify", "replay the playbook in a fresh session, repeating its effects")
    .action((name: string, { verify, json }: { verify?: boolean; json?: boolean }) =>
      logged("export", { session: name, isPrivate: true }, async (notes) => {
        const line: SessionLine = (operation, request) => callSession(name, operation, request);
        const verifier = verify ? { cwd: process.cwd(), grants: OWN_GRANTS } : undefined;
        const { failure, ...exported } = await exportSession(line, name, verifier);
        if (json) printJson({ ...exported, verified: verify ? !failure : undefined });
        else printLine(exported.playbook.trimEnd());
        notes.failure = failure;
        if (failure) {
          reportError(failure);
          if (!failure.details.environment) process.exitCode = EXIT.failed;
        } else if (verify)
          process.stderr.write(`verified: ${count(exported.steps, "step")} passed in a fresh session\n`);
      }),
    );
}
