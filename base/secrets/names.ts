const SECRET_WORDS =
  / (token|secret|password|passwd|pwd|apikey|auth|cookie|bearer|credential|(api|session|private) key|session id) /;

/** Whether a variable, parameter or field is secret by its name: `apiKey`, `DB_PASSWORD`, but not `author`. */
export function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3 $2$4")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ");
  return SECRET_WORDS.test(` ${words} `);
}
