import { setFlagsFromString } from "node:v8";

/**
 * A run spends its time in thousands of short calls, and optimising those takes more CPU than it saves, while V8's quick
 * compiler is worth it at once. The flags hold for the whole process, so only the command sets them. No V8 after that of
 * Node 20 has `--interrupt-budget`.
 * Once a flag has changed, V8 refuses the compiled code that Node brings for its own modules, so call this only after
 * the program and its first worker have loaded those.
 */
export function optimiseLater(): void {
  if (process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=1500000 --always-sparkplug");
}
