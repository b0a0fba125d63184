// Reads a Starlark playbook and all that it loads, and finds what is wrong without running any of it.
import path from "node:path";
import { limitError, readText, SnaprefError } from "../../base/index.ts";
import { type Expression, type Load, type Place, type Script, StarlarkError } from "../../starlark/index.ts";
import type { DataFile } from "../formats/read-data.ts";
import type { LoadOptions, StepLoader } from "../playbook/step-loader.ts";
import type { Variables } from "../variables/variables.ts";
import { toSnaprefError } from "./errors.ts";
import { headerCall, readHeader } from "./header.ts";
import { idleScriptWarning } from "./idle-script.ts";
import { parseModule, pathFrom } from "./scripts.ts";
import { signaturesOf } from "./signatures.ts";

export interface Scripts {
  header: DataFile;
  modules: Record<string, string>;
}

/** Throws if the playbook's own file cannot be parsed. Other errors, and the files that it needs, go to `loader`. */
export function readScripts(file: string, loader: StepLoader, variables: Variables, options: LoadOptions): Scripts {
  const { verbs, limits } = options;
  const signatures = signaturesOf(verbs);
  /** Undefined for a file whose error is already reported. */
  const scripts = new Map<string, Script | undefined>();

  /** `loads` led to the file, innermost first. */
  function read(name: string, loads: Place[]): Script {
    const script = parseModule(name, readText(loader.admit(name), limits), verbs, variables);
    scripts.set(name, script);
    const header = loads.length === 0 ? headerCall(script) : undefined;
    const misplaced = script.resolution.builtinCalls
      .filter(({ name: callee, call }) => callee === "playbook" && call !== header)
      .map(({ call }) =>
        script.source.error(call.at, "playbook() must be a playbook's first statement after any load"),
      );
    const unknown = script.body.flatMap((node) => (node.kind === "load" ? follow(script, node, loads) : []));
    for (const error of [...unknown, ...misplaced, ...script.resolution.errors]) {
      loader.errors.push(toSnaprefError(error, loads));
    }
    noteInputs(script);
    return script;
  }

  /** Reads the file of a `load`. Returns an error for each name that it lacks. */
  function follow(script: Script, load: Load, outer: Place[]): StarlarkError[] {
    const name = pathFrom(script, load.module);
    const loads = [script.source.place(load.at), ...outer];
    try {
      refuseCycle(name, loads);
      if (loads.length > limits.maxIncludeDepth) {
        throw limitError("maxIncludeDepth", limits, `loads are nested ${loads.length} deep`);
      }
      if (!scripts.has(name)) {
        scripts.set(name, undefined);
        read(name, loads);
      }
    } catch (thrown) {
      loader.errors.push(toSnaprefError(thrown, loads));
    }
    const exports = scripts.get(name)?.resolution.exports;
    if (!exports) return [];
    return load.names
      .filter(({ exported }) => !exports.has(exported))
      .map(({ local, exported }) =>
        script.source.error(local.at, `${load.module} does not define ${exported}`, {
          misspelt: { name: exported, known: [...exports.keys()] },
        }),
      );
  }

  /** The files that a verb is given by a literal path, such as uploads. */
  function noteInputs(script: Script): void {
    for (const { name, call } of script.resolution.builtinCalls) {
      const { verb, order = [] } = signatures.get(name) ?? {};
      const given = [...call.positional.map((value, index) => ({ name: order[index] ?? "", value })), ...call.named];
      for (const { name: key, value } of given) {
        const field = verb?.fields[key];
        if ((field?.kind ?? field?.items?.kind) !== "input-path") continue;
        for (const written of literalTexts(value)) loader.dependencies.add(pathFrom(script, written));
      }
    }
  }

  try {
    const main = read(file, []);
    const header = readHeader(main);
    const loaded = [...scripts.values()].flatMap((script) => (script && script !== main ? script : []));
    // The tree of a script with errors may be too deep to walk.
    const idle = loader.errors.length === 0 ? idleScriptWarning(main, loaded) : undefined;
    if (idle) loader.warnings.push(idle);
    const modules = Object.fromEntries([...scripts].map(([name, script]) => [name, script?.source.text ?? ""]));
    return { header, modules };
  } catch (thrown) {
    throw thrown instanceof StarlarkError ? toSnaprefError(thrown) : thrown;
  }
}

function refuseCycle(file: string, loads: Place[]): void {
  const chain = loads.map((place) => place.file).reverse();
  if (!chain.includes(file)) return;
  const cycle = [...chain.slice(chain.indexOf(file)), file].map((name) => path.basename(name)).join(" → ");
  throw new SnaprefError("usage", `these loads form a cycle: ${cycle}`, {
    hint: "move what both need to a third file",
  });
}

function literalTexts(node: Expression): string[] {
  if (node.kind === "list" || node.kind === "tuple") return node.items.flatMap(literalTexts);
  return node.kind === "literal" && typeof node.value === "string" ? [node.value] : [];
}
