import {
  DEFAULT_LIMITS,
  type ErrorData,
  type Limits,
  readText,
  redactorForLines,
  type SourceLine,
} from "../../base/index.ts";
import { maskError } from "../results/masking.ts";

/** Masks the secrets that an error quotes from a file. The file may not have parsed, so its text is searched. */
export function maskQuotedSecrets(
  error: ErrorData,
  limits: Limits = DEFAULT_LIMITS,
  isDeclared?: (name: string) => boolean,
): ErrorData {
  const places = [error.position ?? [], error.trace ?? []].flat().flatMap(({ file, line, column }): SourceLine[] => {
    try {
      return [{ text: readText(file, limits), line, column, isCode: /\.(star|[cm]?[jt]s)$/i.test(file) }];
    } catch {
      // An error cannot quote a file that could not be read.
      return [];
    }
  });
  return maskError(error, redactorForLines(places, isDeclared));
}
