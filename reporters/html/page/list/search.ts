import type { SourcePosition } from "../../../../base/index.ts";
import type { KnownTest } from "../../../events.ts";
import { errorsOf, titleOf } from "../../../results.ts";
import { warningsOfTest } from "../../../warnings.ts";

const texts = new WeakMap<KnownTest, string>();

function textOf(test: KnownTest): string {
  let text = texts.get(test);
  if (text === undefined) {
    const errors = errorsOf(test).flatMap((error) => [error.message, error.expected, error.actual]);
    const warnings = warningsOfTest(test).map(({ message }) => `warning: ${message}`);
    const tags = [...test.tags, test.project ?? []].flat().map((tag) => `@${tag}`);
    text = [titleOf(test), test.file, test.quarantine?.reason, ...warnings, ...tags, ...errors]
      .join("\n")
      .toLowerCase();
    texts.set(test, text);
  }
  return text;
}

const plain = (file: string): string => file.toLowerCase().replaceAll("\\", "/");

function positionsOf({ attempts, errors = [] }: KnownTest): SourcePosition[] {
  const steps = attempts.flatMap((attempt) => attempt.steps);
  return [
    ...steps.map((step) => step.position),
    ...[...errors, ...steps.map((step) => step.error)].flatMap((error) => [error?.position, ...(error?.trace ?? [])]),
  ].filter((position) => position !== undefined);
}

/** A step may be in another file, by `include`. The lines between a test's steps are its own too. */
function isAtLine(test: KnownTest, file: string, line: number): boolean {
  const positions = positionsOf(test);
  if (positions.some((position) => position.line === line && plain(position.file).includes(file))) return true;
  if (!plain(test.file).includes(file)) return false;
  if (test.line === undefined || test.line === line) return true;
  const isAtOrBelow = (position: SourcePosition): boolean =>
    position.line >= line && plain(position.file).endsWith(plain(test.file));
  return line >= test.line && positions.some(isAtOrBelow);
}

/** A file, then any of `::entry` or `:line`, `#row` and `@project`, as in an id or in an error. */
const PLACE = /^(.+?)(?:::([^#@]*)|:(\d+)(?::\d*)?)?(?:#(\d+))?(?:@([^/]*))?$/;

function wordTest(written: string): (test: KnownTest) => boolean {
  // A place that is still being typed finds its file.
  const word = written.replace(/^\.[\\/]|(?<=.)[#:]$/g, "");
  const [, path = word, entry, line, row, project] = PLACE.exec(word) ?? [];
  const file = plain(path);
  const isPlace = (test: KnownTest): boolean =>
    (line === undefined ? plain(test.file).includes(file) : isAtLine(test, file, Number(line))) &&
    (entry === undefined || test.entry?.toLowerCase().startsWith(entry) === true) &&
    (row === undefined || test.row === Number(row)) &&
    (project === undefined || test.project?.toLowerCase().startsWith(project) === true);
  return (test) => textOf(test).includes(word) || isPlace(test);
}

/** A test is found if it has every word: a part of its name, file, project, `@tag` or error, its id or `file:14`. */
export function searchFor(search: string): (test: KnownTest) => boolean {
  const tests = search.toLowerCase().split(/\s+/).filter(Boolean).map(wordTest);
  return (test) => tests.every((holds) => holds(test));
}
