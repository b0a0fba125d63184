import { defineConfig } from "snapref";

const port = process.env.SHOP_PORT ?? "4280";

const loginAs = (role: string): { playbook: string; check: string; maxAge: string } => ({
  playbook: `playbooks/_logins/${role}.yaml`,
  check: "playbooks/_logins/still-signed-in.yaml",
  maxAge: "8h",
});

export default defineConfig({
  webServer: { command: "node examples/shop/server.js", url: `http://127.0.0.1:${port}` },
  // The shop's pages show before their scripts have run. No step may act on one until they have.
  ready: "html:not([data-hydrating])",
  vars: { password: "oolong-at-noon" },
  targets: { teas: { role: "listitem", within: 'list "Teas"' } },
  logins: { customer: loginAs("customer"), editor: loginAs("editor") },
  setup: "playbooks/_run/stock-display.yaml",
  teardown: "playbooks/_run/clear-display.yaml",
  projects: [{ name: "desktop" }, { name: "phone", browser: "chromium", emulate: { device: "Pixel 7" }, tag: "smoke" }],
});
