/** Whether `pattern` matches all of `text`. It tracks the reachable places, so many stars cannot make it slow. */
function globMatches(pattern: string[], text: string): boolean {
  let reachable = new Uint8Array(text.length + 1);
  reachable[0] = 1;
  for (const token of pattern) {
    const next = new Uint8Array(text.length + 1);
    for (let at = 0; at <= text.length; at++) {
      if (token === "**" || token === "*")
        next[at] = reachable[at] || (next[at - 1] && (token === "**" || text[at - 1] !== "/")) ? 1 : 0;
      else if (reachable[at] && text.startsWith(token, at)) next[at + token.length] = 1;
    }
    reachable = next;
  }
  return reachable[text.length] === 1;
}

function decoded(url: string): string {
  try {
    return decodeURI(url);
  } catch {
    return url;
  }
}

/**
 * A test for URLs: `**` is anything, `*` anything but `/`, and the query counts only if the glob has a `?`.
 * A glob that starts with `/` is a path on any origin.
 */
export function urlGlob(glob: string): (url: string) => boolean {
  const whole = /^https?:\/\/[^/?]*[^/?*]$/.test(glob) ? `${glob}/` : glob;
  const pattern = whole.match(/\*\*+|\*|[^*]+/g)?.map((token) => (token.startsWith("**") ? "**" : token)) ?? [];
  const ignored = glob.includes("?") ? /#.*/s : /[?#].*/s;
  return (url) => {
    const compared = url.replace(ignored, "").replace(glob.startsWith("/") ? /^[a-z]+:\/\/[^/]*/ : /^/, "");
    return globMatches(pattern, compared) || globMatches(pattern, decoded(compared));
  };
}
