const SECRET_WORDS =
  / (token|secret|password|passwd|pwd|apikey|auth|cookie|bearer|credential|(api|session|private) key|session id) /;
/** Plurals, words that are run together as in `PGPASSWORD`, and other words for a secret. */
const RELATED_WORDS = new RegExp(
  ` (${[
    "[a-z]*(pass(word|wd| ?phrase|code)|token|secret|apikey)s?",
    "(api|access|secret|private|signing|encryption) ?keys?",
    "(db|pg|smtp|ftp|mail|proxy|admin|user) ?(pass|pwd)",
    "credentials|creds|authori[sz]ation|jwt",
  ].join("|")}) `,
);
/** With a related word, these name something about a secret: `max_tokens`, `authorization_url`. */
const ABOUT_A_SECRET =
  /^ (max|min|num|total|input|output|prompt|completion) tokens | (url|uri|endpoint|page|file|path|type|mode|status|count|used|label|field|button|error|message) $/;
const ACCOUNT_WORDS = / (user|username|login|email|mail|name|url|host|domain|role|type) $/;

function wordsOf(name: string): string {
  const words = name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3 $2$4")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ");
  return ` ${words.trim()} `;
}

/** Whether a variable, parameter or field is secret by its name: `apiKey`, `DB_PASSWORD`, but not `author`. */
export function isSecretName(name: string): boolean {
  const words = wordsOf(name);
  return SECRET_WORDS.test(words) || (RELATED_WORDS.test(words) && !ABOUT_A_SECRET.test(words));
}

/** Whether `key` says whose secret a map holds, as `user` does in `credentials`. Pages show such values openly. */
export function namesAccount(map: string, key: string): boolean {
  return (
    / (credentials|creds) $/.test(wordsOf(map)) && !SECRET_WORDS.test(wordsOf(map)) && ACCOUNT_WORDS.test(wordsOf(key))
  );
}
