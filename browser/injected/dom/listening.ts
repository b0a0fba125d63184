/**
 * `document.open` removes every listener, so a step makes sure of those that it needs. It also replaces the document's
 * root, and while that stays, the function that this gives does not call `listen` again.
 */
export function oncePerRoot(listen: () => void): () => void {
  let root: Element | null = null;
  return () => {
    if (root && root === document.documentElement) return;
    root = document.documentElement;
    listen();
  };
}
