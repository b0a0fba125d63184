// Writes a journal's texts as a playbook does: secrets become variables, and a literal `${` is escaped.
import { isMap, isSecretName, REDACTED, type Redactor } from "../../base/index.ts";
import type { Query } from "../../browser/index.ts";
import { writeTarget } from "../../dsl/index.ts";
import { KeptTarget, Template, type TemplatePart } from "./template.ts";

/** The values that `masked` hides of `text`, in order. Undefined if masking changed the text in another way. */
function hiddenIn(text: string, shown: string[]): string[] | undefined {
  const [first = "", ...rest] = shown;
  if (rest.length === 0 || !text.startsWith(first)) return undefined;
  let at = first.length;
  const hidden: string[] = [];
  for (const [index, next] of rest.entries()) {
    const end = index === rest.length - 1 ? text.length - next.length : text.indexOf(next, at + 1);
    if (end <= at || !text.startsWith(next, end)) return undefined;
    hidden.push(text.slice(at, end));
    at = end + next.length;
  }
  return hidden;
}

export class SecretVariables {
  /** Each secret's variable, by the secret. */
  readonly #names = new Map<string, string>();
  readonly #taken: Set<string>;
  readonly #redactor: Redactor;

  constructor(redactor: Redactor, taken: Iterable<string>) {
    this.#redactor = redactor;
    this.#taken = new Set(["env", "unique", "targets", ...taken]);
  }

  /** With the environment variable that each is read from. */
  all(): { name: string; env: string; value: string }[] {
    return [...this.#names].map(([value, name]) => ({ name, env: `TEST_${name.toUpperCase()}`, value }));
  }

  /** `subject` gives a new variable its name. With `typed`, a secret too short to be masked elsewhere counts too. */
  write(value: unknown, subject: string, how: { typed?: boolean; secret?: boolean } = {}): unknown {
    if (Array.isArray(value)) return value.map((item) => this.write(item, subject, how));
    if (value instanceof Template) return this.#join(value.parts, subject, false);
    if (value instanceof KeptTarget) return writeTarget(this.write(value.query, subject) as Query);
    if (isMap(value)) {
      const entries = Object.entries(value).filter(([, item]) => item !== undefined);
      return Object.fromEntries(
        entries.map(([key, item]) => [
          this.#join([key], subject, false),
          isSecretName(key) ? this.write(item, key, { secret: true }) : this.write(item, subject, how),
        ]),
      );
    }
    if (typeof value !== "string" && typeof value !== "number") return value;
    const text = String(value);
    const isWhole = text !== "" && (how.secret === true || (how.typed === true && this.#redactor.wasGiven(text)));
    const written = this.#join([text], subject, isWhole);
    return written === text ? value : written;
  }

  #join(parts: TemplatePart[], subject: string, isWhole: boolean): string {
    // In a URL, the parameter names its secret.
    const variable = (secret: string, after = ""): string =>
      `\${${this.#nameFor(secret, /[?&#]([\w-]{1,40})=$/.exec(after)?.[1] ?? subject)}}`;
    const write = (text: string): string => {
      const masked = this.#redactor.text(text);
      if (masked === text && !isWhole) return text.replaceAll("${", () => "$${");
      const shown = masked.split(REDACTED);
      const hidden = isWhole ? undefined : hiddenIn(text, shown);
      // A `$` before a variable would escape it.
      if (!hidden || shown.slice(0, -1).some((part) => part.endsWith("$"))) return variable(text);
      return shown
        .map((part, at) => write(part) + (hidden[at] === undefined ? "" : variable(hidden[at], part)))
        .join("");
    };
    return parts.map((part) => (typeof part === "string" ? write(part) : `\${${part.variable}}`)).join("");
  }

  #nameFor(secret: string, subject: string): string {
    const known = this.#names.get(secret);
    if (known) return known;
    const words = this.#redactor
      .text(subject)
      .toLowerCase()
      .match(/[a-z][a-z\d]*/g);
    const base = words?.slice(0, 3).join("_") ?? "secret";
    let name = base;
    for (let number = 2; this.#taken.has(name); number++) name = `${base}_${number}`;
    this.#taken.add(name);
    this.#names.set(secret, name);
    return name;
  }
}
