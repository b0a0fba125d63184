// What is changed in chrome-remote-interface as it is bundled.
import { readFileSync } from "node:fs";
import type { OnLoadArgs, OnLoadResult, Plugin } from "esbuild";
import { PACKAGE_ROOT } from "../base/package.ts";

function replacing(text: string, replacement: string): (file: OnLoadArgs) => OnLoadResult {
  return ({ path }) => {
    const source = readFileSync(path, "utf8");
    if (!source.includes(text)) throw new Error(`${path} no longer holds ${text}`);
    return { contents: source.replace(text, replacement) };
  };
}

export const mendRemoteInterface: Plugin = {
  name: "mend-remote-interface",
  setup(bundler) {
    // A megabyte that describes the protocol. We pass our own, so it is never read.
    bundler.onLoad({ filter: /chrome-remote-interface.lib.protocol\.json$/ }, () => ({
      contents: "{}",
      loader: "json",
    }));
    // Loading it would change how the whole process resolves names, and that process may be a user's.
    bundler.onLoad(
      { filter: /chrome-remote-interface.index\.js$/ },
      replacing("dns.setDefaultResultOrder('ipv4first');", ""),
    );
    // Its own ws is an old one, which asks the system for four random bytes for every message. We bundle the new one anyway.
    bundler.onResolve({ filter: /^ws$/ }, ({ importer, kind }) =>
      importer.includes("chrome-remote-interface")
        ? bundler.resolve("ws", { kind, resolveDir: PACKAGE_ROOT })
        : undefined,
    );
    // Node 24 prints a deprecation warning for this, unless the caller lies in node_modules.
    bundler.onLoad(
      { filter: /chrome-remote-interface.lib.chrome\.js$/ },
      replacing("require('url').parse", "(address) => new URL(address)"),
    );
  },
};
