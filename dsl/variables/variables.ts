import { randomBytes } from "node:crypto";
import {
  DEFAULT_LIMITS,
  entryOf,
  isMap,
  isSecretName,
  limitError,
  type Limits,
  namesAccount,
  nearestName,
  type Redactor,
  SnaprefError,
  someLeaf,
} from "../../base/index.ts";
import type { Policy } from "../policy/policy.ts";
import { type Cut, cutsWithin } from "./cuts.ts";
import { pick, pickHint } from "./pick.ts";
import { sizeOf } from "./size.ts";
import { type Found, rootOf, type Substitution, substitutionFrom } from "./substitution.ts";

interface Shared {
  redactor: Redactor;
  declared: Set<string>;
  /** Values that came from a page or a data row, and those made from them. */
  foreign: Set<unknown>;
  targets: Record<string, unknown>;
  unique: string;
  /** `${unique}` has been used with the value that it began with. */
  keepsUnique?: boolean;
  worker: number;
  limits: Limits;
  /** The declared secrets that have had a value. */
  met: Set<string>;
}

/** The variables of an attempt or a session. Every secret among them is taught to the redactor. */
export class Variables {
  readonly #shared: Shared;
  readonly #values = new Map<string, unknown>();
  readonly #sizes = new Map<string, number>();
  readonly #cuts = new Map<string, Cut[]>();
  readonly #outer: Variables | undefined;
  #bytes = 0;

  private constructor(shared: Shared, outer?: Variables) {
    this.#shared = shared;
    this.#outer = outer;
  }

  static create(redactor: Redactor, given: Partial<Pick<Shared, "targets" | "limits" | "worker">> = {}): Variables {
    const { targets = {}, limits = DEFAULT_LIMITS, worker = 0 } = given;
    // Lower case and starting with a letter, so that it is valid in mail addresses, slugs and user names.
    const unique = `u${randomBytes(8).readBigUInt64BE().toString(36).padStart(11, "0").slice(-11)}`;
    return new Variables({
      redactor,
      targets,
      unique,
      worker,
      limits,
      met: new Set(),
      declared: new Set(),
      foreign: new Set(),
    });
  }

  /** The value of `${unique}`. */
  get unique(): string {
    return this.#shared.unique;
  }

  /** An inner scope: what is defined there ends with it. */
  scope(): Variables {
    return new Variables(this.#shared, this);
  }

  declareSecrets(names: readonly string[]): void {
    for (const name of names) {
      this.#shared.declared.add(name);
      this.learn(name, this.get(name));
    }
  }

  isSecret(name: string): boolean {
    return this.#shared.declared.has(name) || isSecretName(name);
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  /** This scope's own variables, unmasked. */
  values(): Record<string, unknown> {
    return Object.fromEntries(this.#values);
  }

  /** Defines variables in this scope only. */
  define(values: Record<string, unknown>, options: { foreign?: boolean } = {}): void {
    for (const [name, value] of Object.entries(values)) {
      // What comes from a page or a table has limits of its own.
      this.#count(name, options.foreign ? undefined : value);
      this.#cuts.delete(name);
      this.#values.set(name, value ?? null);
      if (options.foreign) this.#shared.foreign.add(value);
      this.learn(name, value);
    }
  }

  #count(name: string, value: unknown): void {
    const [{ limits }, { bytes, depth }] = [this.#shared, sizeOf(value)];
    const total = this.#bytes - (this.#sizes.get(name) ?? 0) + bytes;
    if (total > limits.maxVariableBytes)
      throw limitError("maxVariableBytes", limits, `with ${name}, the variables have ${total} bytes`);
    if (depth > limits.maxNesting)
      throw limitError("maxNesting", limits, `the variable ${name} is nested ${depth} deep`);
    this.#sizes.set(name, bytes);
    this.#bytes = total;
  }

  /** Copies variables of another run. One that is secret, cut or from a page stays so. */
  adopt(other: Variables, names: readonly string[]): void {
    for (const value of other.#shared.foreign) this.#shared.foreign.add(value);
    this.declareSecrets(names.filter((name) => other.#shared.declared.has(name)));
    for (const name of names) {
      const value = other.get(name);
      this.define({ [name]: value }, { foreign: other.#shared.foreign.has(value) });
      this.noteCuts(name, other.cutsIn(name));
    }
  }

  /** Takes the `${unique}` that another run has used, unless steps here already count on their own. */
  adoptUnique(other: Variables): void {
    if (other.#shared.keepsUnique && !this.#shared.keepsUnique)
      Object.assign(this.#shared, { unique: other.#shared.unique, keepsUnique: false });
  }

  /** Says which parts of a variable that was just set are not whole. */
  noteCuts(name: string, cuts: Cut[]): void {
    if (this.#values.has(name)) this.#cuts.set(name, cuts);
    this.#outer?.noteCuts(name, cuts);
  }

  /** The cuts in what `${path}` gives. */
  cutsIn(path: string): Cut[] {
    const root = rootOf(path);
    if (!this.#values.has(root)) return this.#outer?.cutsIn(path) ?? [];
    return cutsWithin(this.#cuts.get(root) ?? [], path.slice(root.length));
  }

  /** Whether a declared secret has had a value, as a variable or as a key inside one. */
  hasMetSecret(name: string): boolean {
    return this.#shared.met.has(name);
  }

  /** Defines variables that may use `${…}` and each other, in any order. */
  defineWritten(written: Record<string, unknown>, policy: Policy): void {
    const waiting = new Set(Object.keys(written));
    const settle = (name: string): void => {
      if (waiting.delete(name)) this.define({ [name]: substitution.value(written[name]) });
    };
    const substitution = this.substitution(policy, settle);
    for (const name of waiting) settle(name);
  }

  /** Sets a variable for every later step, in this scope and out of it. */
  set(name: string, value: unknown, options: { foreign?: boolean } = {}): void {
    if (!this.#outer || this.#values.has(name)) this.define({ [name]: value }, options);
    this.#outer?.set(name, value, options);
  }

  /** Teaches the redactor whatever is secret in a value of that name. */
  learn(name: string, value: unknown): void {
    const declared = this.#shared.declared.has(name);
    const meet = (key: string): boolean => {
      if (this.#shared.declared.has(key)) this.#shared.met.add(key);
      return this.isSecret(key);
    };
    /** `under` holds the secret names that lead to `part`. */
    const visit = (part: unknown, under: string[]): void => {
      const below = (key: string): string[] => {
        if (meet(key)) return [...under, key];
        return under.filter((outer) => this.#shared.declared.has(outer) || !namesAccount(outer, key));
      };
      if (Array.isArray(part)) for (const item of part) visit(item, under);
      else if (isMap(part)) for (const [key, item] of Object.entries(part)) visit(item, below(key));
      else if (under.length > 0 && (typeof part === "string" || typeof part === "number"))
        this.#shared.redactor.add(String(part), { declared });
    };
    if (value !== undefined) visit(value, meet(name) ? [name] : []);
  }

  substitution(policy: Policy, beforeReading?: (name: string) => void): Substitution {
    return substitutionFrom(
      {
        markForeign: (value) => this.#shared.foreign.add(value),
        find: (path) => {
          const root = rootOf(path);
          beforeReading?.(root);
          // A column may be called "unit.price".
          if (this.has(path)) return this.#findIn(this.get(path), path, "");
          if (this.has(root)) return this.#findIn(this.get(root), root, path.slice(root.length));
          return this.#findBuiltIn(root, path, policy);
        },
      },
      this.#shared.limits,
    );
  }

  get(name: string): unknown {
    return this.#values.has(name) || !this.#outer ? this.#values.get(name) : this.#outer.get(name);
  }

  #names(): string[] {
    return [...this.#values.keys(), ...(this.#outer ? this.#outer.#names() : ["unique", "worker"])];
  }

  #findIn(root: unknown, name: string, path: string): Found | SnaprefError {
    const picked = pick(root, path);
    if (!picked.found)
      return new SnaprefError("usage", `\${${name}${path}} has no part "${picked.key}"`, { hint: pickHint(picked) });
    const isForeign = (value: unknown): boolean => this.#shared.foreign.has(value);
    const { value, parents } = picked;
    return { value, foreign: isForeign(value) || parents.some(isForeign) || someLeaf(value, isForeign) };
  }

  #findBuiltIn(root: string, path: string, policy: Policy): Found | SnaprefError {
    const rest = path.slice(root.length + 1);
    if (path === "unique") {
      this.#shared.keepsUnique ??= true;
      return { value: this.#shared.unique, foreign: false };
    }
    if (path === "worker") return { value: this.#shared.worker, foreign: false, isLater: true };
    if (root === "env" && rest) {
      const value = policy.readEnv(rest);
      if (typeof value !== "string") {
        return new SnaprefError("usage", `the environment variable ${rest} is not set`, {
          hint: `set ${rest} before the run`,
        });
      }
      for (const name of [rest, path]) this.learn(name, value);
      return { value, foreign: false };
    }
    if (root === "targets" && rest) {
      const value = entryOf(this.#shared.targets, rest);
      return value === undefined ? this.#findIn(this.#shared.targets, root, `.${rest}`) : { value, foreign: false };
    }
    const isTarget = entryOf(this.#shared.targets, root) !== undefined;
    const nearest = isTarget ? `targets.${root}` : nearestName(root, this.#names());
    return new SnaprefError("usage", `unknown variable \${${path}}`, {
      hint: nearest
        ? `did you mean \${${nearest}}?`
        : "define it under vars or with --var, or write $${ for a literal ${",
    });
  }
}
