// Writes the files that follow from the verb registry. With --check it writes nothing, and fails if one is stale.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { writeWhole } from "../base/files/files.ts";
import { PACKAGE_ROOT } from "../base/package.ts";
import { playbookSchema } from "../dsl/playbook/editor-schema.ts";
import { createRegistry } from "../project/verbs.ts";
import { verbReference } from "./verb-reference.ts";

/** Indented down to each property, which takes one line: a changed field is a one-line diff. */
function compactJson(value: unknown, indent = ""): string {
  const flat = JSON.stringify(value);
  if (typeof value !== "object" || value === null || Array.isArray(value) || flat.length < 100 || indent.length > 6)
    return flat;
  const lines = Object.entries(value).map(
    ([key, item]) => `${indent}  ${JSON.stringify(key)}: ${compactJson(item, `${indent}  `)}`,
  );
  return `{\n${lines.join(",\n")}\n${indent}}`;
}

const verbs = createRegistry();
const files = {
  "schemas/playbook.schema.json": `${compactJson(playbookSchema(verbs))}\n`,
  "docs/reference/verbs.md": verbReference(verbs),
};

for (const [name, content] of Object.entries(files)) {
  const file = path.join(PACKAGE_ROOT, name);
  if (existsSync(file) && readFileSync(file, "utf8") === content) continue;
  if (process.argv.includes("--check")) {
    console.error(`${name} is out of date: run npm run generate`);
    process.exitCode = 1;
  } else {
    writeWhole(file, content);
  }
}
