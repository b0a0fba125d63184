// A call that is gone from a script was inlined or dropped. It may have left no trace of its function, or of what
// that function calls, so these are found by their names.
import { addTo } from "../../../base/index.ts";
import { closureOf, type CodeFiles } from "../code/files.ts";
import type { Reference } from "../code/names.ts";
import { childrenOf, type Outline } from "../code/outline.ts";

/** A name in one file, or the calls that are gone from one of its parts. */
export interface Binding {
  file: string;
  /** The parts of that name, and all those inside them. */
  parts: number[];
  /** What it is a second name for, and what its parts call. */
  references: Reference[];
}

const known = new WeakMap<Outline, Map<string, Binding>>();

function bindingsOf(file: string, outline: Outline): Map<string, Binding> {
  const earlier = known.get(outline);
  if (earlier) return earlier;
  const bindings = new Map<string, Binding>();
  const bindingOf = (name: string): Binding => {
    const binding = bindings.get(name) ?? { file, parts: [], references: [] };
    bindings.set(name, binding);
    return binding;
  };
  for (const [name, reference] of outline.aliases) bindingOf(name).references.push(reference);
  const children = childrenOf(outline.parts.map(({ parent }) => parent));
  outline.parts.forEach(({ names }, index) => {
    for (const binding of names.map(bindingOf)) {
      for (const part of closureOf([index], (each) => children[each] ?? [])) {
        binding.parts.push(part);
        for (const call of outline.parts[part]?.calls ?? []) binding.references.push(...call.references);
      }
    }
  });
  known.set(outline, bindings);
  return bindings;
}

export class FoldedCalls {
  /** With those that they import, whose constants and small functions a bundler may have copied. */
  readonly files: Set<string>;
  readonly #code: CodeFiles;
  readonly #named = new Map<string, Binding[]>();
  readonly #inFile = new Map<string, Map<string, Binding>>();
  readonly #next = new Map<Binding, Binding[]>();

  /** `loaded` are the source files that a test's scripts hold. */
  constructor(loaded: string[], code: CodeFiles) {
    this.#code = code;
    this.files = closureOf(loaded, (file) =>
      (code.outline(file)?.imports ?? []).flatMap((written) => code.imported(written, file)),
    );
    for (const file of this.files) {
      const outline = code.outline(file);
      if (outline) this.#inFile.set(file, bindingsOf(file, outline));
      for (const [name, binding] of this.#inFile.get(file) ?? []) addTo(this.#named, name, binding);
    }
  }

  /** All that these may have run. */
  reachedBy(callers: Binding[]): Iterable<Binding> {
    return closureOf(callers, (binding) => {
      const next = this.#next.get(binding) ?? [
        ...new Set(binding.references.flatMap((reference) => this.#meantBy(reference, binding.file))),
      ];
      this.#next.set(binding, next);
      return next;
    });
  }

  #meantBy({ name, root = "" }: Reference, file: string): Binding[] {
    const [foreign, own] = [this.#code.outline(file)?.foreign, this.#inFile.get(file)];
    // After `const shop = api.shop`, `shop.add` is another file's too.
    const alias = own?.get(root)?.parts.length === 0 ? own.get(root) : undefined;
    const roots = [root, ...(alias?.references ?? []).map((each) => each.root ?? "")];
    const isForeign = name !== "default" && roots.some((each) => foreign?.has(each));
    return isForeign ? (this.#named.get(name) ?? []) : [own?.get(name) ?? []].flat();
  }
}
