import { Composer, type CST, Lexer, parseDocument, Parser, type YAMLError } from "yaml";
import { limitError, type Limits, type SnaprefError } from "../../base/index.ts";
import { rewriteWithQuotes } from "./quoting.ts";
import { type SourceFile, withDetails } from "./source-file.ts";
import { YamlReader } from "./yaml-reader.ts";

/** An unclosed brace is noticed some lines after the value that swallowed its end. */
const LINES_TO_LOOK_BACK = 10;
const PASTING_FAULTS: [line: RegExp, hint: string][] = [
  [/^ *\t/, "indent with spaces, not tabs"],
  [/(^ *|[:-])\u00a0/, "this line has a no-break space where YAML needs a plain one: type it again"],
  [/^\s*```/, "remove the Markdown fence"],
];

/** The file's data, with a Literal for each unquoted number, boolean and null. Throws an error with its position. */
export function parseYaml(source: SourceFile, limits: Limits): unknown {
  // The package's own checks for duplicate keys and its lookup of aliases take quadratic time, so YamlReader does both.
  const composer = new Composer({ uniqueKeys: false, merge: false, schema: "core", resolveKnownTags: false });
  const documents = [...composer.compose(tokens(source, limits), true, source.text.length)];
  const [problem] = documents.flatMap((document) => document.errors);
  if (problem) throw syntaxError(source, problem);
  const [first, second] = documents.filter(({ contents }) => contents && contents.range[1] > contents.range[0]);
  if (second)
    throw source.error(
      second.range[0],
      "the file holds a second YAML document",
      "move what follows --- to a file of its own",
    );
  return new YamlReader(source, limits).read(first?.contents ?? null);
}

/** Depth is checked while tokens are made, as composing a very deep document overflows the stack. */
function* tokens(source: SourceFile, limits: Limits): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source.text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document and the scalar being read.
    if (parser.stack.length > limits.maxNesting + 2) {
      throw withDetails(limitError("maxNesting", limits, "lists and maps are nested too deep"), {
        position: source.positionAt(parser.offset - 1),
      });
    }
  }
  yield* parser.end();
}

function syntaxError(source: SourceFile, problem: YAMLError): SnaprefError {
  const error = source.error(
    problem.pos[0],
    `this is not valid YAML: ${problem.message.replace(/^./, (first) => first.toLowerCase())}`,
  );
  const { line: last } = source.positionAt(problem.pos[0]);
  error.details.hint = PASTING_FAULTS.find(([pattern]) => pattern.test(source.line(last) ?? ""))?.[1];
  if (error.details.hint) return error;
  const parses = (text: string): boolean => parseDocument(text).errors.length === 0;
  // Only an unclosed bracket or quote can have its cause on an earlier line.
  const first = /flow|closing/i.test(problem.message) ? Math.max(1, last - LINES_TO_LOOK_BACK) : last;
  for (let line = last; line >= first; line--) {
    const text = source.line(line) ?? "";
    const rewritten = rewriteWithQuotes(text);
    if (rewritten === undefined || parses(text.trim()) || !parses(rewritten)) continue;
    error.message = "YAML cannot read this value without quotes";
    error.details.hint = `write ${rewritten}`;
    if (line < last) error.details.position = { file: source.file, line, column: text.search(/\S/) + 1, source: text };
    return error;
  }
  error.details.hint = /flow|closing/i.test(problem.message)
    ? "close every bracket and quote that is opened"
    : "line up the keys of one step under each other, with a space after each colon and dash";
  return error;
}
