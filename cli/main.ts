#!/usr/bin/env node
import module from "node:module";

// Node 22 and later keep compiled code between runs. It covers only what is loaded afterwards, hence the late import.
(module as { enableCompileCache?: () => unknown }).enableCompileCache?.();
const { runProgram } = await import("./program.ts");
await runProgram(process.argv.slice(2));
