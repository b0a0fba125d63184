// An empty document in which nothing runs and nothing is fetched.

const POLICY = "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; form-action 'none'";
/** Without `allow-scripts`. The origin is kept so that we can build the page from outside. */
const SANDBOX = "allow-same-origin";

interface MarkupPolicy {
  createHTML(markup: string): string;
}
declare const trustedTypes: { createPolicy(name: string, rules: MarkupPolicy): MarkupPolicy } | undefined;

let policy: MarkupPolicy | undefined;

/** The report forbids turning text into markup. Use this only for markup that is parsed where no script can run. */
export function asMarkup(text: string): string {
  const unchanged: MarkupPolicy = { createHTML: (markup) => markup };
  policy ??= typeof trustedTypes === "undefined" ? unchanged : trustedTypes.createPolicy("snapref-replay", unchanged);
  return policy.createHTML(text);
}

/** A sandbox holds only for later documents. A frame that is put in again has one at once, and adds nothing to the history. */
export function sandbox(frame: HTMLIFrameElement): void {
  frame.setAttribute("sandbox", SANDBOX);
  for (const name of ["src", "srcdoc"]) frame.removeAttribute(name);
  frame.parentNode?.insertBefore(frame, frame.nextSibling);
}

export function emptyDocumentIn(frame: HTMLIFrameElement, quirks: boolean): Document | undefined {
  const document = frame.contentDocument;
  if (!document) return undefined;
  // Only a parsed doctype decides between the standard and the quirky layout.
  document.open();
  document.write(
    asMarkup(`${quirks ? "" : "<!doctype html>"}<meta http-equiv="Content-Security-Policy" content="${POLICY}">`),
  );
  document.close();
  // The policy stays in force without its element.
  document.documentElement.remove();
  for (const type of ["click", "auxclick", "submit", "beforeinput", "cancel", "dragstart"])
    document.addEventListener(type, (event) => event.preventDefault(), true);
  return document;
}
