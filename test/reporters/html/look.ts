import { beforeAll, expect, test } from "vitest";
import { project, snapref } from "../../support/cli.ts";

export const PHONE = "emulate: { width: 390, height: 844 }\n";
export const FITS = `  - { eval: "document.documentElement.scrollWidth", equals: 390 }`;

/** Makes a test of each playbook, by its name. One run of snapref serves them all. */
export function looks(playbooks: Record<string, string>) {
  let text = "";
  beforeAll(async () => {
    const files = Object.entries(playbooks).map(([name, steps], index) => [
      `playbooks/${index}.yaml`,
      `name: ${name}\npage_errors: fail\n${steps}\n`,
    ]);
    ({ text } = await snapref(["run"], { cwd: project(Object.fromEntries(files)) }));
  });
  test.each(Object.keys(playbooks))("%s", (name) => expect(text.includes(`✓ ${name}`), text).toBe(true));
}
